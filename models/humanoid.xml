<!--
  A humanoid of 1.73 m and 66 kg on a floor: a free pelvis and 21 hinges, each under a position servo.
  It faces +x. With every control at zero it stands; from the keyframe "shove" it falls.
-->
<mujoco model="humanoid">
  <option timestep="0.002"/>

  <default>
    <joint armature="0.02" damping="10"/>
    <geom type="capsule" rgba="0.35 0.55 0.75 1"/>
    <default class="trunk">
      <position kp="600" kv="15" forcerange="-200 200"/>
    </default>
    <default class="leg">
      <position kp="900" kv="15" forcerange="-250 250"/>
    </default>
    <default class="arm">
      <joint armature="0.005" damping="1"/>
      <position kp="80" kv="3" forcerange="-50 50"/>
    </default>
  </default>

  <worldbody>
    <geom name="floor" type="plane" size="0 0 1" rgba="0.8 0.8 0.78 1"/>

    <body name="pelvis" pos="0 0 0.95">
      <freejoint name="root"/>
      <geom name="pelvis" fromto="0 -0.07 0 0 0.07 0" size="0.09" mass="9.5"/>

      <body name="torso" pos="0 0 0.11">
        <joint name="waist_yaw" axis="0 0 1" range="-50 50"/>
        <joint name="waist_roll" axis="1 0 0" range="-30 30"/>
        <joint name="waist_pitch" axis="0 1 0" range="-25 70"/>
        <geom name="belly" fromto="0 -0.05 0.08 0 0.05 0.08" size="0.085" mass="7"/>
        <geom name="chest" fromto="0 -0.075 0.27 0 0.075 0.27" size="0.11" mass="15"/>
        <geom name="neck" fromto="0 0 0.38 0 0 0.46" size="0.04" mass="0.7"/>
        <geom name="head" type="sphere" pos="0.01 0 0.57" size="0.1" mass="4.4"/>
        <site name="eyes" pos="0.11 0 0.58"/>

        <body name="left_upper_arm" pos="0 0.235 0.33" childclass="arm">
          <joint name="left_shoulder_pitch" axis="0 -1 0" range="-60 170"/>
          <joint name="left_shoulder_roll" axis="1 0 0" range="-10 150"/>
          <geom name="left_upper_arm" fromto="0 0 0 0 0 -0.25" size="0.04" mass="1.9"/>
          <body name="left_forearm" pos="0 0 -0.29">
            <joint name="left_elbow" axis="0 -1 0" range="-3 140"/>
            <geom name="left_forearm" fromto="0 0 -0.02 0 0 -0.22" size="0.032" mass="1.1"/>
            <geom name="left_hand" type="sphere" pos="0 0 -0.29" size="0.042" mass="0.4"/>
            <site name="left_palm" pos="0 0 -0.29"/>
          </body>
        </body>

        <body name="right_upper_arm" pos="0 -0.235 0.33" childclass="arm">
          <joint name="right_shoulder_pitch" axis="0 -1 0" range="-60 170"/>
          <joint name="right_shoulder_roll" axis="-1 0 0" range="-10 150"/>
          <geom name="right_upper_arm" fromto="0 0 0 0 0 -0.25" size="0.04" mass="1.9"/>
          <body name="right_forearm" pos="0 0 -0.29">
            <joint name="right_elbow" axis="0 -1 0" range="-3 140"/>
            <geom name="right_forearm" fromto="0 0 -0.02 0 0 -0.22" size="0.032" mass="1.1"/>
            <geom name="right_hand" type="sphere" pos="0 0 -0.29" size="0.042" mass="0.4"/>
            <site name="right_palm" pos="0 0 -0.29"/>
          </body>
        </body>
      </body>

      <body name="left_thigh" pos="0 0.095 -0.07">
        <joint name="left_hip_yaw" axis="0 0 1" range="-40 50"/>
        <joint name="left_hip_roll" axis="1 0 0" range="-20 45"/>
        <joint name="left_hip_pitch" axis="0 -1 0" range="-25 120"/>
        <geom name="left_thigh" fromto="0 0 -0.04 0 0 -0.36" size="0.062" mass="7.2"/>
        <body name="left_shin" pos="0 0 -0.41">
          <joint name="left_knee" axis="0 1 0" range="-3 145"/>
          <geom name="left_shin" fromto="0 0 -0.03 0 0 -0.34" size="0.046" mass="3.1"/>
          <body name="left_foot" pos="0 0 -0.4">
            <joint name="left_ankle_pitch" axis="0 -1 0" range="-45 35"/>
            <joint name="left_ankle_roll" axis="1 0 0" range="-25 25"/>
            <geom name="left_foot" type="box" pos="0.04 0 -0.045" size="0.12 0.048 0.025" mass="1"/>
            <site name="left_sole" pos="0.04 0 -0.07"/>
          </body>
        </body>
      </body>

      <body name="right_thigh" pos="0 -0.095 -0.07">
        <joint name="right_hip_yaw" axis="0 0 -1" range="-40 50"/>
        <joint name="right_hip_roll" axis="-1 0 0" range="-20 45"/>
        <joint name="right_hip_pitch" axis="0 -1 0" range="-25 120"/>
        <geom name="right_thigh" fromto="0 0 -0.04 0 0 -0.36" size="0.062" mass="7.2"/>
        <body name="right_shin" pos="0 0 -0.41">
          <joint name="right_knee" axis="0 1 0" range="-3 145"/>
          <geom name="right_shin" fromto="0 0 -0.03 0 0 -0.34" size="0.046" mass="3.1"/>
          <body name="right_foot" pos="0 0 -0.4">
            <joint name="right_ankle_pitch" axis="0 -1 0" range="-45 35"/>
            <joint name="right_ankle_roll" axis="-1 0 0" range="-25 25"/>
            <geom name="right_foot" type="box" pos="0.04 0 -0.045" size="0.12 0.048 0.025" mass="1"/>
            <site name="right_sole" pos="0.04 0 -0.07"/>
          </body>
        </body>
      </body>
    </body>
  </worldbody>

  <!-- Each control is a target angle, in radians. -->
  <actuator>
    <position name="waist_yaw" joint="waist_yaw" class="trunk"/>
    <position name="waist_roll" joint="waist_roll" class="trunk"/>
    <position name="waist_pitch" joint="waist_pitch" class="trunk"/>
    <position name="left_shoulder_pitch" joint="left_shoulder_pitch" class="arm"/>
    <position name="left_shoulder_roll" joint="left_shoulder_roll" class="arm"/>
    <position name="left_elbow" joint="left_elbow" class="arm"/>
    <position name="right_shoulder_pitch" joint="right_shoulder_pitch" class="arm"/>
    <position name="right_shoulder_roll" joint="right_shoulder_roll" class="arm"/>
    <position name="right_elbow" joint="right_elbow" class="arm"/>
    <position name="left_hip_yaw" joint="left_hip_yaw" class="leg"/>
    <position name="left_hip_roll" joint="left_hip_roll" class="leg"/>
    <position name="left_hip_pitch" joint="left_hip_pitch" class="leg"/>
    <position name="left_knee" joint="left_knee" class="leg"/>
    <position name="left_ankle_pitch" joint="left_ankle_pitch" class="leg"/>
    <position name="left_ankle_roll" joint="left_ankle_roll" class="leg"/>
    <position name="right_hip_yaw" joint="right_hip_yaw" class="leg"/>
    <position name="right_hip_roll" joint="right_hip_roll" class="leg"/>
    <position name="right_hip_pitch" joint="right_hip_pitch" class="leg"/>
    <position name="right_knee" joint="right_knee" class="leg"/>
    <position name="right_ankle_pitch" joint="right_ankle_pitch" class="leg"/>
    <position name="right_ankle_roll" joint="right_ankle_roll" class="leg"/>
  </actuator>

  <keyframe>
    <key name="crouch"
         qpos="0 0 0.8508 1 0 0 0   0 0 0.2   0.6 0.1 0.9   0.6 0.1 0.9   0 0 0.5 1 0.5 0   0 0 0.5 1 0.5 0"
         ctrl="0 0 0.2   0.6 0.1 0.9   0.6 0.1 0.9   0 0 0.5 1 0.5 0   0 0 0.5 1 0.5 0"/>
    <key name="shove"
         qvel="-1.2 0.3 0 0 -1 0   0 0 0   0 0 0   0 0 0   0 0 0 0 0 0   0 0 0 0 0 0"/>
  </keyframe>
</mujoco>
