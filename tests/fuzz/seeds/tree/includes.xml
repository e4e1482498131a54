<root BTCPP_format="4" main_tree_to_execute="Main">
  <include path="other.xml"/>
  <BehaviorTree ID="Main">
    <ReactiveSequence _skipIf="false">
      <SubTree ID="Other" _autoremap="true" a="{b}"/>
      <Repeat num_cycles="2"><Action ID="Jump" height="3"/></Repeat>
    </ReactiveSequence>
  </BehaviorTree>
  <TreeNodesModel>
    <Action ID="Jump"><input_port name="height" type="double" default="1"/></Action>
  </TreeNodesModel>
</root>
