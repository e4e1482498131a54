<root BTCPP_format="4" main_tree_to_execute="Busy">
  <BehaviorTree ID="Busy">
    <ReactiveFallback>
      <Sequence>
        <FireIsNear/>
        <ForceSuccess><Douse reach="6"/></ForceSuccess>
        <Timeout msec="3000"><FleeHazard speed="4"/></Timeout>
      </Sequence>
      <ReactiveSequence _skipIf="hp &lt; 30">
        <CanSeeTarget/>
        <Timeout msec="2000"><Shout/></Timeout>
      </ReactiveSequence>
      <Sequence>
        <Script code="mood := 'calm'; hp += 1"/>
        <SubTree ID="Stroll" far="8"/>
      </Sequence>
    </ReactiveFallback>
  </BehaviorTree>
  <BehaviorTree ID="Stroll">
    <Sequence>
      <Wander radius="{far}"/>
      <Wait seconds="0.5" spread="1"/>
    </Sequence>
  </BehaviorTree>
  <TreeNodesModel>
    <Action ID="Shout"/>
  </TreeNodesModel>
</root>
