<root BTCPP_format="4" main_tree_to_execute="Guard">
  <!-- Follows its target while it sees it, then searches where it last did, and then goes back to its post. -->
  <BehaviorTree ID="Guard">
    <ReactiveFallback>
      <ReactiveSequence>
        <FireIsNear/>
        <FleeHazard speed="4.5"/>
      </ReactiveSequence>
      <ReactiveSequence>
        <CanSeeTarget/>
        <Sequence name="follow">
          <ForceSuccess>
            <MoveToLastSeen within="15"/>
          </ForceSuccess>
          <FaceTarget/>
          <Wait seconds="0.5"/>
        </Sequence>
      </ReactiveSequence>
      <ReactiveSequence>
        <RemembersTarget/>
        <Sequence name="search">
          <ForceSuccess>
            <MoveToLastSeen/>
          </ForceSuccess>
          <Face by="120"/>
          <Wait seconds="1"/>
        </Sequence>
      </ReactiveSequence>
      <Sequence name="keep watch">
        <ForceSuccess>
          <MoveTo/>
        </ForceSuccess>
        <Wait seconds="2" spread="1"/>
        <Face by="100"/>
      </Sequence>
    </ReactiveFallback>
  </BehaviorTree>
</root>
