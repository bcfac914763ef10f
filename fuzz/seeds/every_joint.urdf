<robot name="every joint">
  <material name="red"><color rgba="1 0 0 1"/></material>
  <link name="ground"><collision concave="yes"><geometry><mesh filename="dart.obj" scale="2 2 -1"/></geometry></collision></link>
  <link name="base">
    <inertial><origin xyz="0 0 0.1" rpy="0 1 0"/><mass value="2"/><inertia ixx="1" iyy="1" izz="1" ixy="0.1"/></inertial>
    <contact><lateral_friction value="0.5"/><restitution value="0.2"/></contact>
    <collision name="hull"><geometry><mesh filename="package://parts/gem.obj" scale="1"/></geometry></collision>
    <visual><geometry><mesh filename="gem.obj"/></geometry><material name="red"/></visual>
  </link>
  <link name="a"><collision name="hull"><geometry><box size="1 1 1"/></geometry></collision></link>
  <link name="b"><collision><geometry><cylinder radius="0.5" length="1"/></geometry></collision></link>
  <link name="c"><collision><geometry><capsule radius="0.5" length="1"/></geometry></collision></link>
  <link name="d"><collision><origin quat_xyzw="0 0 0 1"/><geometry><sphere radius="0.5"/></geometry></collision></link>
  <link name="e"/>
  <joint name="base" type="floating"><parent link="ground"/><child link="base"/><origin xyz="0 0 1"/></joint>
  <joint name="a" type="planar"><parent link="base"/><child link="a"/><axis xyz="0 0 1"/></joint>
  <joint name="b" type="revolute">
    <parent link="a"/><child link="b"/><limit lower="0.5" upper="1" effort="3" velocity="2"/><dynamics damping="1" friction="1"/>
  </joint>
  <joint name="c" type="prismatic"><parent link="b"/><child link="c"/><mimic joint="b" multiplier="2" offset="1"/></joint>
  <joint name="d" type="spherical"><parent link="c"/><child link="d"/></joint>
  <joint name="e" type="floating"><parent link="d"/><child link="e"/></joint>
</robot>
