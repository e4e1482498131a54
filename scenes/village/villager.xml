<root BTCPP_format="4" main_tree_to_execute="Villager">
  <!-- Strolls until it notices the fire, and then runs in through `gate` to `refuge`. -->
  <BehaviorTree ID="Villager">
    <Sequence>
      <ReactiveFallback name="until alarmed">
        <FireIsNear distance="14"/>
        <StandingInGas/>
        <KeepRunningUntilFailure>
          <Sequence name="stroll">
            <ForceSuccess>
              <Wander radius="4"/>
            </ForceSuccess>
            <Wait seconds="1" spread="2"/>
          </Sequence>
        </KeepRunningUntilFailure>
      </ReactiveFallback>
      <RetryUntilSuccessful num_attempts="-1">
        <ReactiveSequence name="run">
          <Fallback>
            <Inverter>
              <FireIsNear distance="3"/>
            </Inverter>
            <FleeHazard speed="4.5"/>
          </Fallback>
          <MoveTo goal="{gate}" within="1.5" speed="4"/>
        </ReactiveSequence>
      </RetryUntilSuccessful>
      <ForceSuccess>
        <Wander center="{refuge}" radius="4" speed="3"/>
      </ForceSuccess>
      <Wait/>
    </Sequence>
  </BehaviorTree>
</root>
