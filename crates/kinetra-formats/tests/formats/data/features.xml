<!-- Most of what MJCF can say about bodies, for comparison with MuJoCo. It is not a sensible mechanism. -->
<mujoco model="features">
  <compiler eulerseq="zYx" inertiagrouprange="0 3"/>
  <default>
    <geom size="0.05 0.1 0.07" density="800"/>
    <default class="outer">
      <joint type="slide" damping="0.5" range="-0.2 0.4"/>
      <geom type="box" euler="10 20 30"/>
      <position kp="40" kv="3"/>
      <default class="inner">
        <joint axis="1 2 2"/>
        <geom size="0.03"/>
        <general gear="2" forcerange="-5 7"/>
      </default>
    </default>
  </default>
  <asset>
    <mesh name="cloud" vertex="0 0 0  0.25 0 0  0 0.5 0  0 0 0.75  0.125 0.375 0.5"/>
    <mesh name="legacy" file="dart.obj" scale="0.5 -0.25 0.5"/>
    <mesh name="exact" file="dart.obj" inertia="exact" refpos="0.25 0 0.5" refquat="0 1 0 0" scale="1 0.5 0.25"/>
    <mesh name="convex" file="dart.obj" inertia="convex"/>
    <mesh name="shell" file="dart.obj" inertia="shell"/>
    <hfield name="bumps" nrow="2" ncol="3" size="1 2 0.5 0.1" elevation="1 2 3  5 9 4"/>
  </asset>
  <worldbody>
    <geom name="ground" type="hfield" hfield="bumps"/>
    <site name="hook" pos="0 1 2"/>
    <body name="root" pos="0.3 -0.2 1" euler="25 -40 70">
      <body name="slider" pos="0.1 0.2 0" axisangle="1 1 0 35" childclass="inner">
        <joint name="slide" ref="0.1"/>
        <geom name="inherited"/>
        <geom name="reoriented" quat="1 2 3 4" pos="0.1 0 0" mass="0.4"/>
        <frame pos="0 0.1 0.2" xyaxes="0 1 1 1 0.2 0" childclass="main">
          <geom name="framed" type="cylinder" fromto="0 0 0 0.1 0.2 0.3"/>
          <frame zaxis="1 -1 0.5">
            <body name="arm" pos="0.2 0 0" zaxis="0 0 -1">
              <joint name="hinge" pos="0.05 -0.1 0.02" axis="0 1 0" ref="20" range="-45 90" springdamper="0.2 0.7"/>
              <joint name="second" axis="1 0 0" armature="0.01" stiffness="2" springref="30"/>
              <geom name="rod" type="capsule" fromto="0 0 0 0.3 0 0.1"/>
              <geom name="bar" type="box" fromto="0 0.1 0 0.3 0.2 0.1" size="0.02"/>
              <geom name="weightless" type="ellipsoid" group="4"/>
              <geom type="ellipsoid" pos="0 0 0.1" contype="0" conaffinity="0"/>
              <site name="tip" fromto="0.3 0 0 0.4 0.1 0" type="capsule"/>
              <body name="hand" pos="0.3 0 0.1">
                <joint name="wrist" type="ball" pos="0 0 0.03" range="0 60" springdamper="0.1 1"/>
                <inertial pos="0.01 0.02 0.03" mass="0.7" fullinertia="0.01 0.012 0.014 0.001 -0.002 0.003"/>
              </body>
            </body>
          </frame>
        </frame>
      </body>
    </body>
    <body name="loose" pos="1 2 3" quat="4 -1 2 1" childclass="outer">
      <freejoint name="free"/>
      <inertial pos="0 0 0.1" euler="5 10 15" mass="2" diaginertia="0.1 0.2 0.25"/>
    </body>
    <frame pos="-2 0 0">
      <body name="hollow_sphere"><geom shellinertia="true"/></body>
      <body name="hollow_capsule"><geom shellinertia="true" type="capsule"/></body>
      <body name="hollow_cylinder"><geom shellinertia="true" type="cylinder"/></body>
      <body name="hollow_box"><geom shellinertia="true" type="box" mass="3"/></body>
      <body name="hollow_ellipsoid"><geom shellinertia="true" type="ellipsoid"/></body>
      <body name="cloud"><geom name="cloud" type="mesh" mesh="cloud" euler="10 0 50"/></body>
      <body name="legacy"><geom name="legacy" type="mesh" mesh="legacy"/></body>
      <body name="exact"><geom name="exact" type="mesh" mesh="exact" mass="2"/></body>
      <body name="convex"><geom type="mesh" mesh="convex"/></body>
      <body name="shell"><geom type="mesh" mesh="shell" density="3"/></body>
      <body name="fitted_sphere"><geom mesh="cloud"/></body>
      <body name="fitted_capsule"><geom name="fitted_capsule" type="capsule" mesh="cloud" fitscale="1.5"/></body>
      <body name="fitted_cylinder"><geom type="cylinder" mesh="cloud"/></body>
      <body name="fitted_box"><geom name="fitted_box" type="box" mesh="cloud" euler="30 0 0"/></body>
    </frame>
  </worldbody>
  <equality>
    <connect name="connect" body1="hand" body2="loose" anchor="0.1 0.2 0.3"/>
    <weld name="weld" body1="arm" body2="loose" anchor="0.3 0 0.1"/>
    <weld name="posed" body1="hand" relpose="0.1 0 0 0 0 1 0"/>
  </equality>
  <actuator>
    <motor name="motor" joint="second" gear="30" ctrlrange="-1 1" armature="0.0001" class="outer"/>
    <position name="inheriting" joint="slide" class="inner" inheritrange="0.8"/>
    <position name="geared" joint="hinge" kp="25" kv="0.9" gear="3"/>
    <velocity name="velocity" joint="hinge" class="outer" ctrlrange="-2 2" ctrllimited="false"/>
    <velocity name="after_general" joint="slide" class="inner"/>
    <general name="general" joint="slide" class="inner" gainprm="9" biasprm="0.5 -4"/>
  </actuator>
  <keyframe>
    <key name="moved" qpos="0.35 1.1 -0.6 0.5 0.5 -0.5 0.5 0 1 0 0.6 0 0.8 0"/>
  </keyframe>
</mujoco>
