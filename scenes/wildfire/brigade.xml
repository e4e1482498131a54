<root BTCPP_format="4" main_tree_to_execute="Brigade">
  <!-- A villager who fights the fire. The blackboard gives `water`, a place to fill up, and `buckets`, which starts
       at the number in hand. -->
  <BehaviorTree ID="Brigade">
    <ReactiveFallback>
      <Sequence name="back off from the flames">
        <FireIsNear distance="1"/>
        <Timeout msec="1000">
          <FleeHazard speed="4.5"/>
        </Timeout>
      </Sequence>
      <Fallback>
        <Sequence name="fetch water" _skipIf="buckets > 0">
          <MoveTo goal="{water}" within="2" speed="4"/>
          <Wait seconds="1"/>
          <Script code="buckets = 16"/>
        </Sequence>
        <Sequence name="fight the fire" _skipIf="buckets == 0">
          <GoToFlames range="22" within="4" speed="4"/>
          <Douse reach="6" radius="3" _onSuccess="buckets -= 1"/>
          <Wait seconds="0.6"/>
        </Sequence>
        <Sequence name="keep clear">
          <FireIsNear/>
          <FleeHazard speed="4.5"/>
        </Sequence>
        <Sequence name="stand by">
          <ForceSuccess>
            <Timeout msec="1000">
              <MoveTo within="2"/>
            </Timeout>
          </ForceSuccess>
          <Wait seconds="0.2" spread="0.3"/>
        </Sequence>
      </Fallback>
    </ReactiveFallback>
  </BehaviorTree>
</root>
