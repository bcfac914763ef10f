<!-- Copies, generated meshes and aligned free bodies. assembly.txt has what MuJoCo makes of it. -->
<mujoco>
  <compiler alignfree="true"/>
  <default><joint damping="2"/></default>
  <asset>
    <model file="limb.xml"/>
    <mesh name="sphere" builtin="sphere" params="2" scale="0.1 0.2 0.3"/>
    <mesh name="hemisphere" builtin="hemisphere" params="3" scale="0.1 0.2 0.3"/>
    <mesh name="cone" builtin="cone" params="5 0.4" scale="0.1 0.2 0.3"/>
    <mesh name="supersphere" builtin="supersphere" params="7 0.5 1.5" scale="0.1 0.2 0.3"/>
    <mesh name="supertorus" builtin="supertorus" params="7 0.3 0.5 1.5" scale="0.1 0.2 0.3"/>
    <mesh name="box" builtin="box" params="2 3 4 0.1 0.2 0.3"/>
    <mesh name="cylinder" builtin="cylinder" params="4 5 3 0.1 0.2 0.3"/>
    <mesh name="ellipsoid" builtin="ellipsoid" params="4 5 3 0.1 0.2 0.3"/>
  </asset>
  <worldbody>
    <body name="trunk" pos="0 0 1" euler="0 0 30">
      <joint name="waist"/>
      <geom size="0.2"/>
      <attach model="limb" body="upper" prefix="body/"/>
      <frame pos="0 2 0" euler="10 0 0"><attach model="limb" frame="mount" prefix="frame/"/></frame>
      <attach model="limb" prefix="whole/"/>
    </body>
    <frame pos="3 0 0"><attach body="body/lower" prefix="own/"/></frame>
    <replicate count="3" sep="-" offset="1 0 0" euler="20 30 40">
      <replicate count="10" offset="0 0.5 0">
        <body name="bead" pos="0 1 0"><joint name="bead"/><geom size="0.1"/></body>
      </replicate>
      <body name="post"><joint name="post"/><geom size="0.1"/></body>
    </replicate>
    <replicate count="2" offset="0 0 2"><attach model="limb" body="upper" prefix="copy/"/></replicate>
    <body name="sphere"><geom name="sphere" type="mesh" mesh="sphere"/></body>
    <body name="hemisphere"><geom name="hemisphere" type="mesh" mesh="hemisphere"/></body>
    <body name="cone"><geom name="cone" type="mesh" mesh="cone"/></body>
    <body name="supersphere"><geom name="supersphere" type="mesh" mesh="supersphere"/></body>
    <body name="supertorus"><geom name="supertorus" type="mesh" mesh="supertorus"/></body>
    <body name="box"><geom name="box" type="mesh" mesh="box"/></body>
    <body name="cylinder"><geom name="cylinder" type="mesh" mesh="cylinder"/></body>
    <body name="ellipsoid"><geom name="ellipsoid" type="mesh" mesh="ellipsoid"/></body>
    <body name="one_geom" pos="1 2 3" euler="5 0 0">
      <freejoint/>
      <geom name="one_geom" type="box" size="0.3 0.2 0.1" pos="1 0 0" euler="10 20 30"/>
      <site name="mark" pos="0 1 0"/>
    </body>
    <body name="two_geoms">
      <freejoint/>
      <geom name="two_geoms" type="box" size="0.3 0.2 0.1" pos="1 0 0"/>
      <geom size="0.1" pos="1 0.5 0.3"/>
    </body>
    <body name="tensor"><freejoint/><inertial pos="0.1 0 0" mass="1" fullinertia="2 3 4 0.1 0.2 0.3"/></body>
    <body name="diagonal"><freejoint/><inertial pos="0 0.1 0" mass="1" diaginertia="1 2 2.5" euler="10 20 30"/></body>
    <body name="meshed"><freejoint/><geom type="mesh" mesh="cone" euler="0 40 0"/></body>
    <body name="unaligned"><freejoint align="false"/><geom size="0.1" pos="1 0 0"/></body>
  </worldbody>
  <actuator>
    <motor name="bead" joint="bead"/>
    <motor name="waist" joint="waist"/>
    <motor name="post" joint="post" gear="2"/>
  </actuator>
  <keyframe><key name="moved" qpos="0.5 0.4 0.3"/></keyframe>
</mujoco>
