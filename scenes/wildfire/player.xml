<root BTCPP_format="4" main_tree_to_execute="Player">
  <!-- Stands in for a player: it lights the grass at `fire`, runs by `first` and `second` to `hideout`, and stays
       about there. All four are places on its blackboard. -->
  <BehaviorTree ID="Player">
    <Sequence>
      <RunOnce>
        <Ignite point="{fire}" radius="1.5"/>
      </RunOnce>
      <ReactiveFallback>
        <ReactiveSequence>
          <FireIsNear/>
          <FleeHazard speed="5"/>
        </ReactiveSequence>
        <Sequence>
          <RunOnce>
            <MoveTo goal="{first}" within="2"/>
          </RunOnce>
          <RunOnce>
            <MoveTo goal="{second}" within="2"/>
          </RunOnce>
          <ForceSuccess>
            <Wander center="{hideout}" radius="4"/>
          </ForceSuccess>
          <Wait seconds="2" spread="2"/>
        </Sequence>
      </ReactiveFallback>
    </Sequence>
  </BehaviorTree>
</root>
