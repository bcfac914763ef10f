<!--
  A car of 1,200 kg on a road, as one articulation: a free chassis, a sprung strut at each corner, two steering
  knuckles and four wheels. It faces +x, with a wheelbase of 2.6 m and a track of 1.6 m.

  The control "steering" is the left wheel's angle (rad), which the right wheel follows by Ackermann's geometry.
  Each hub has a motor whose control is the wheel's speed (rad/s); at zero it is the brake.
-->
<mujoco model="car">
  <compiler angle="radian"/>
  <option timestep="0.004"/>

  <default>
    <default class="suspension">
      <!-- The spring is preloaded with a quarter of the chassis, so the car rests at zero. -->
      <joint type="slide" axis="0 0 1" range="-0.12 0.12" stiffness="26000" springref="-0.1" damping="2400"/>
    </default>
    <default class="steering">
      <joint axis="0 0 1" range="-0.8 0.8" armature="0.5" damping="20"/>
    </default>
    <default class="axle">
      <joint axis="0 1 0" armature="0.3" frictionloss="8"/>
    </default>
    <default class="tyre">
      <geom type="ellipsoid" size="0.33 0.14 0.33" mass="20" friction="1" contype="2" conaffinity="1"
            rgba="0.12 0.12 0.12 1"/>
    </default>
    <default class="hub">
      <velocity kv="120" ctrlrange="-30 120" forcerange="-500 500"/>
    </default>
  </default>

  <worldbody>
    <geom name="road" type="plane" size="0 0 1" rgba="0.45 0.45 0.47 1"/>

    <body name="chassis" pos="0 0 0.55">
      <freejoint name="root"/>
      <geom name="body" type="box" size="1.9 0.62 0.22" mass="940" contype="2" conaffinity="1" rgba="0.75 0.2 0.15 1"/>
      <geom name="cabin" type="box" pos="0 0 0.44" size="0.9 0.58 0.22" mass="120" contype="2" conaffinity="1"
            rgba="0.6 0.7 0.8 1"/>

      <body name="front_left_strut" pos="1.3 0.8 -0.22">
        <joint name="front_left_suspension" class="suspension"/>
        <inertial pos="0 0 0" mass="10" diaginertia="0.1 0.1 0.05"/>
        <body name="front_left_knuckle">
          <joint name="front_left_steering" class="steering"/>
          <inertial pos="0 0 0" mass="5" diaginertia="0.03 0.03 0.03"/>
          <body name="front_left_wheel">
            <joint name="front_left_axle" class="axle"/>
            <geom name="front_left_tyre" class="tyre"/>
          </body>
        </body>
      </body>

      <body name="front_right_strut" pos="1.3 -0.8 -0.22">
        <joint name="front_right_suspension" class="suspension"/>
        <inertial pos="0 0 0" mass="10" diaginertia="0.1 0.1 0.05"/>
        <body name="front_right_knuckle">
          <joint name="front_right_steering" class="steering"/>
          <inertial pos="0 0 0" mass="5" diaginertia="0.03 0.03 0.03"/>
          <body name="front_right_wheel">
            <joint name="front_right_axle" class="axle"/>
            <geom name="front_right_tyre" class="tyre"/>
          </body>
        </body>
      </body>

      <body name="rear_left_strut" pos="-1.3 0.8 -0.22">
        <joint name="rear_left_suspension" class="suspension"/>
        <inertial pos="0 0 0" mass="15" diaginertia="0.1 0.1 0.05"/>
        <body name="rear_left_wheel">
          <joint name="rear_left_axle" class="axle"/>
          <geom name="rear_left_tyre" class="tyre"/>
        </body>
      </body>

      <body name="rear_right_strut" pos="-1.3 -0.8 -0.22">
        <joint name="rear_right_suspension" class="suspension"/>
        <inertial pos="0 0 0" mass="15" diaginertia="0.1 0.1 0.05"/>
        <body name="rear_right_wheel">
          <joint name="rear_right_axle" class="axle"/>
          <geom name="rear_right_tyre" class="tyre"/>
        </body>
      </body>
    </body>
  </worldbody>

  <equality>
    <!-- A polynomial fit of cot(right) = cot(left) + track / wheelbase, for left from -0.42 to 0.55 rad. -->
    <joint name="tie_rod" joint1="front_right_steering" joint2="front_left_steering"
           polycoef="0 1 -0.610 0.339 -0.028"/>
  </equality>

  <actuator>
    <position name="steering" joint="front_left_steering" kp="8000" kv="400" ctrlrange="-0.42 0.55"
              forcerange="-800 800"/>
    <velocity name="front_left_hub" joint="front_left_axle" class="hub"/>
    <velocity name="front_right_hub" joint="front_right_axle" class="hub"/>
    <velocity name="rear_left_hub" joint="rear_left_axle" class="hub"/>
    <velocity name="rear_right_hub" joint="rear_right_axle" class="hub"/>
  </actuator>
</mujoco>
