<!--
  A quadruped of 14 kg on a floor: a free trunk and three hinges a leg, each under a position servo.
  It faces +x. Joint angles count from the standing pose, so with every control at zero it stands.
-->
<mujoco model="quadruped">
  <compiler angle="radian"/>
  <option timestep="0.002"/>

  <default>
    <joint axis="0 1 0" armature="0.012" damping="0.1"/>
    <geom rgba="0.85 0.6 0.25 1"/>
    <position kp="120" kv="3" forcerange="-30 30"/>
    <default class="thigh">
      <geom type="capsule" fromto="0 0 0 0 0 -0.21" size="0.022" mass="0.9"/>
    </default>
    <default class="shank">
      <geom type="capsule" fromto="0 0 0 0 0 -0.19" size="0.012" mass="0.2"/>
    </default>
    <default class="foot">
      <geom type="sphere" size="0.025" mass="0.05" rgba="0.15 0.15 0.15 1"/>
    </default>
  </default>

  <worldbody>
    <geom name="floor" type="plane" size="0 0 1" rgba="0.8 0.8 0.78 1"/>

    <body name="trunk" pos="0 0 0.3616">
      <freejoint name="root"/>
      <geom name="trunk" type="box" size="0.24 0.07 0.05" mass="7"/>
      <site name="imu" pos="0.02 0 0.03"/>

      <body name="front_left_hip" pos="0.21 0.07 0">
        <joint name="front_left_abduction" axis="1 0 0" range="-0.7 0.7"/>
        <geom type="sphere" pos="0 0.02 0" size="0.04" mass="0.6"/>
        <body name="front_left_thigh" pos="0 0.075 0" euler="0 0.7 0">
          <joint name="front_left_hip" range="-1.7 1.7"/>
          <geom class="thigh"/>
          <body name="front_left_shank" pos="0 0 -0.22" euler="0 -1.4 0">
            <joint name="front_left_knee" range="-1.2 1.2"/>
            <geom class="shank"/>
            <body name="front_left_foot" pos="0 0 -0.22">
              <geom name="front_left_foot" class="foot"/>
              <site name="front_left_foot"/>
            </body>
          </body>
        </body>
      </body>

      <body name="front_right_hip" pos="0.21 -0.07 0">
        <joint name="front_right_abduction" axis="1 0 0" range="-0.7 0.7"/>
        <geom type="sphere" pos="0 -0.02 0" size="0.04" mass="0.6"/>
        <body name="front_right_thigh" pos="0 -0.075 0" euler="0 0.7 0">
          <joint name="front_right_hip" range="-1.7 1.7"/>
          <geom class="thigh"/>
          <body name="front_right_shank" pos="0 0 -0.22" euler="0 -1.4 0">
            <joint name="front_right_knee" range="-1.2 1.2"/>
            <geom class="shank"/>
            <body name="front_right_foot" pos="0 0 -0.22">
              <geom name="front_right_foot" class="foot"/>
              <site name="front_right_foot"/>
            </body>
          </body>
        </body>
      </body>

      <body name="rear_left_hip" pos="-0.21 0.07 0">
        <joint name="rear_left_abduction" axis="1 0 0" range="-0.7 0.7"/>
        <geom type="sphere" pos="0 0.02 0" size="0.04" mass="0.6"/>
        <body name="rear_left_thigh" pos="0 0.075 0" euler="0 0.7 0">
          <joint name="rear_left_hip" range="-1.7 1.7"/>
          <geom class="thigh"/>
          <body name="rear_left_shank" pos="0 0 -0.22" euler="0 -1.4 0">
            <joint name="rear_left_knee" range="-1.2 1.2"/>
            <geom class="shank"/>
            <body name="rear_left_foot" pos="0 0 -0.22">
              <geom name="rear_left_foot" class="foot"/>
              <site name="rear_left_foot"/>
            </body>
          </body>
        </body>
      </body>

      <body name="rear_right_hip" pos="-0.21 -0.07 0">
        <joint name="rear_right_abduction" axis="1 0 0" range="-0.7 0.7"/>
        <geom type="sphere" pos="0 -0.02 0" size="0.04" mass="0.6"/>
        <body name="rear_right_thigh" pos="0 -0.075 0" euler="0 0.7 0">
          <joint name="rear_right_hip" range="-1.7 1.7"/>
          <geom class="thigh"/>
          <body name="rear_right_shank" pos="0 0 -0.22" euler="0 -1.4 0">
            <joint name="rear_right_knee" range="-1.2 1.2"/>
            <geom class="shank"/>
            <body name="rear_right_foot" pos="0 0 -0.22">
              <geom name="rear_right_foot" class="foot"/>
              <site name="rear_right_foot"/>
            </body>
          </body>
        </body>
      </body>
    </body>
  </worldbody>

  <!-- Each control is a target angle, in radians. -->
  <actuator>
    <position name="front_left_abduction" joint="front_left_abduction"/>
    <position name="front_left_hip" joint="front_left_hip"/>
    <position name="front_left_knee" joint="front_left_knee"/>
    <position name="front_right_abduction" joint="front_right_abduction"/>
    <position name="front_right_hip" joint="front_right_hip"/>
    <position name="front_right_knee" joint="front_right_knee"/>
    <position name="rear_left_abduction" joint="rear_left_abduction"/>
    <position name="rear_left_hip" joint="rear_left_hip"/>
    <position name="rear_left_knee" joint="rear_left_knee"/>
    <position name="rear_right_abduction" joint="rear_right_abduction"/>
    <position name="rear_right_hip" joint="rear_right_hip"/>
    <position name="rear_right_knee" joint="rear_right_knee"/>
  </actuator>

  <keyframe>
    <key name="crouch"
         qpos="0 0 0.2246 1 0 0 0   0 0.4 -0.8   0 0.4 -0.8   0 0.4 -0.8   0 0.4 -0.8"
         ctrl="0 0.4 -0.8   0 0.4 -0.8   0 0.4 -0.8   0 0.4 -0.8"/>
    <key name="drop" qpos="0 0 0.7 0.995 0.0998 0 0   0 0 0   0 0 0   0 0 0   0 0 0"/>
  </keyframe>
</mujoco>
