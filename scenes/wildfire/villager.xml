<root BTCPP_format="4" main_tree_to_execute="Villager">
  <!-- Wanders near home, and runs from fire. -->
  <BehaviorTree ID="Villager">
    <ReactiveFallback>
      <ReactiveSequence>
        <FireIsNear/>
        <FleeHazard speed="4.5"/>
      </ReactiveSequence>
      <Sequence name="go about the day">
        <ForceSuccess>
          <Wander radius="8"/>
        </ForceSuccess>
        <Wait seconds="1" spread="3"/>
      </Sequence>
    </ReactiveFallback>
  </BehaviorTree>
</root>
