<?xml version="1.0"?>
<!-- A six-axis arm with a parallel gripper, whose right finger mimics the left. "tool" is between the fingertips. -->
<robot name="arm">
  <link name="base">
    <inertial>
      <origin xyz="0 0 0.04" rpy="0 0 0"/>
      <mass value="4"/>
      <inertia ixx="0.0129" iyy="0.0129" izz="0.0216" ixy="0" ixz="0" iyz="0"/>
    </inertial>
    <collision>
      <origin xyz="0 0 0.04"/>
      <geometry><box size="0.18 0.18 0.08"/></geometry>
    </collision>
  </link>

  <joint name="shoulder_pan" type="revolute">
    <parent link="base"/>
    <child link="turret"/>
    <origin xyz="0 0 0.08" rpy="0 0 0"/>
    <axis xyz="0 0 1"/>
    <limit lower="-3" upper="3" effort="80" velocity="3"/>
    <dynamics damping="1"/>
  </joint>

  <link name="turret">
    <inertial>
      <origin xyz="0.003 0.012 0.075" rpy="0 0 0"/>
      <mass value="2.5"/>
      <inertia ixx="0.0058" iyy="0.0052" izz="0.0046" ixy="0.0001" ixz="-0.0002" iyz="0.0004"/>
    </inertial>
    <collision>
      <origin xyz="0 0 0.08"/>
      <geometry><sphere radius="0.07"/></geometry>
    </collision>
  </link>

  <joint name="shoulder_lift" type="revolute">
    <parent link="turret"/>
    <child link="upper_arm"/>
    <origin xyz="0 0 0.1" rpy="0 0.3 0"/>
    <axis xyz="0 1 0"/>
    <limit lower="-1.6" upper="1.6" effort="80" velocity="3"/>
    <dynamics damping="1"/>
  </joint>

  <link name="upper_arm">
    <inertial>
      <origin xyz="0 0.006 0.17" rpy="0.02 0 0"/>
      <mass value="3"/>
      <inertia ixx="0.034" iyy="0.033" izz="0.0024" ixy="0" ixz="0.0003" iyz="0"/>
    </inertial>
    <collision>
      <origin xyz="0 0 0.2"/>
      <geometry><box size="0.06 0.07 0.28"/></geometry>
    </collision>
  </link>

  <joint name="elbow" type="revolute">
    <parent link="upper_arm"/>
    <child link="forearm"/>
    <origin xyz="0 0 0.38" rpy="0 1.1 0"/>
    <axis xyz="0 1 0"/>
    <limit lower="-1.3" upper="1.3" effort="50" velocity="3"/>
    <dynamics damping="0.5"/>
  </joint>

  <link name="forearm">
    <inertial>
      <origin xyz="0.004 0 0.13" rpy="0 0.03 0"/>
      <mass value="1.6"/>
      <inertia ixx="0.0115" iyy="0.0118" izz="0.0008" ixy="0" ixz="0" iyz="-0.0001"/>
    </inertial>
    <collision>
      <origin xyz="0 0 0.15"/>
      <geometry><box size="0.05 0.05 0.22"/></geometry>
    </collision>
  </link>

  <joint name="forearm_roll" type="revolute">
    <parent link="forearm"/>
    <child link="wrist"/>
    <origin xyz="0 0 0.31" rpy="0 0 0"/>
    <axis xyz="0 0 1"/>
    <limit lower="-3" upper="3" effort="15" velocity="4"/>
    <dynamics damping="0.2"/>
  </joint>

  <link name="wrist">
    <inertial>
      <origin xyz="0 0.004 -0.003" rpy="0 0 0"/>
      <mass value="0.6"/>
      <inertia ixx="0.0004" iyy="0.00038" izz="0.00036" ixy="0" ixz="0" iyz="1e-05"/>
    </inertial>
    <collision>
      <origin xyz="0 0 0"/>
      <geometry><sphere radius="0.04"/></geometry>
    </collision>
  </link>

  <joint name="wrist_pitch" type="revolute">
    <parent link="wrist"/>
    <child link="flange"/>
    <origin xyz="0 0 0" rpy="0 0.4 0"/>
    <axis xyz="0 1 0"/>
    <limit lower="-1.4" upper="1.4" effort="15" velocity="4"/>
    <dynamics damping="0.2"/>
  </joint>

  <link name="flange">
    <inertial>
      <origin xyz="0 0 0.06" rpy="0 0 0"/>
      <mass value="0.4"/>
      <inertia ixx="0.00014" iyy="0.00014" izz="0.00016" ixy="0" ixz="0" iyz="0"/>
    </inertial>
    <collision>
      <origin xyz="0 0 0.065"/>
      <geometry><box size="0.05 0.05 0.04"/></geometry>
    </collision>
  </link>

  <joint name="wrist_roll" type="continuous">
    <parent link="flange"/>
    <child link="palm"/>
    <origin xyz="0 0 0.09" rpy="0 0 0.5"/>
    <axis xyz="0 0 1"/>
    <limit effort="8" velocity="5"/>
    <dynamics damping="0.1"/>
  </joint>

  <link name="palm">
    <inertial>
      <origin xyz="0.002 0 0.02" rpy="0 0 0"/>
      <mass value="0.45"/>
      <inertia ixx="0.0006" iyy="0.00013" izz="0.00062" ixy="0" ixz="0" iyz="0"/>
    </inertial>
    <collision>
      <origin xyz="0 0 0.02"/>
      <geometry><box size="0.04 0.12 0.04"/></geometry>
    </collision>
  </link>

  <joint name="left_finger" type="prismatic">
    <parent link="palm"/>
    <child link="left_finger"/>
    <origin xyz="0 0.012 0.04" rpy="0 0 0"/>
    <axis xyz="0 1 0"/>
    <limit lower="0" upper="0.04" effort="40" velocity="0.2"/>
    <dynamics damping="5"/>
  </joint>

  <link name="left_finger">
    <inertial>
      <origin xyz="0 0 0.03" rpy="0 0 0"/>
      <mass value="0.06"/>
      <inertia ixx="1.9e-05" iyy="2e-05" izz="3e-06" ixy="0" ixz="0" iyz="0"/>
    </inertial>
    <collision>
      <origin xyz="0 0 0.03"/>
      <geometry><box size="0.02 0.012 0.06"/></geometry>
    </collision>
  </link>

  <joint name="right_finger" type="prismatic">
    <parent link="palm"/>
    <child link="right_finger"/>
    <origin xyz="0 -0.012 0.04" rpy="0 0 0"/>
    <axis xyz="0 -1 0"/>
    <limit lower="0" upper="0.04" effort="40" velocity="0.2"/>
    <dynamics damping="5"/>
    <mimic joint="left_finger"/>
  </joint>

  <link name="right_finger">
    <inertial>
      <origin xyz="0 0 0.03" rpy="0 0 0"/>
      <mass value="0.06"/>
      <inertia ixx="1.9e-05" iyy="2e-05" izz="3e-06" ixy="0" ixz="0" iyz="0"/>
    </inertial>
    <collision>
      <origin xyz="0 0 0.03"/>
      <geometry><box size="0.02 0.012 0.06"/></geometry>
    </collision>
  </link>

  <joint name="tool_mount" type="fixed">
    <parent link="palm"/>
    <child link="tool"/>
    <origin xyz="0 0 0.085"/>
  </joint>

  <link name="tool"/>
</robot>
