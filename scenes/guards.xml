<root BTCPP_format="4" main_tree_to_execute="Guard">
  <!-- A sentry: it keeps its post and its face to the intruder, and stands ready while it has a clear shot. -->
  <BehaviorTree ID="Guard">
    <ReactiveSequence>
      <HasTarget/>
      <ReactiveFallback name="keep the intruder in view">
        <TargetInView cone="40"/>
        <FaceTarget/>
      </ReactiveFallback>
      <ReactiveFallback>
        <ReactiveSequence>
          <CanSeeTarget/>
          <Wait name="take aim"/>
        </ReactiveSequence>
        <ReactiveSequence>
          <RemembersTarget/>
          <Wait name="stay alert"/>
        </ReactiveSequence>
        <Wait name="stand easy"/>
      </ReactiveFallback>
    </ReactiveSequence>
  </BehaviorTree>

  <BehaviorTree ID="Intruder">
    <Sequence>
      <MoveTo goal="57;0;62"/>
      <MoveTo goal="57;0;68"/>
      <MoveTo goal="43;0;68"/>
      <MoveTo goal="43;0;62"/>
    </Sequence>
  </BehaviorTree>
</root>
