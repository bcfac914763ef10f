<!-- One of every sensor, on a small arm, a rod and two balls. sensors.json has what MuJoCo reads. -->
<mujoco>
  <option magnetic="0.1 -0.4 0.3" tolerance="1e-14" iterations="200"/>
  <asset><mesh name="gem" builtin="cone" params="5 0.4" scale="0.1 0.2 0.3"/></asset>
  <worldbody>
    <geom name="floor" type="plane" size="3 3 1"/>
    <geom name="ceiling" type="box" size="9 9 0.1" pos="0 0 4" contype="0" conaffinity="0"/>
    <geom name="glass" type="box" size="9 9 0.1" pos="0 0 3" contype="0" conaffinity="0" rgba="1 1 1 0"/>
    <site name="yard" type="box" size="1 1 1" pos="1.5 0 0.5"/>
    <body name="upper" pos="0 0 1.5" euler="10 20 200">
      <joint name="swing" axis="0 1 0" range="-20 20" margin="0.05" stiffness="3" springref="10" armature="0.02"/>
      <geom name="upper" type="capsule" fromto="0 0 0 0.4 0 0" size="0.04"/>
      <camera name="eye" pos="0.1 0.1 0" euler="30 0 10"/>
      <body name="fore" pos="0.4 0 0">
        <joint name="reach" type="slide" axis="1 0 0" damping="2"/>
        <joint name="twist" axis="1 0 1" pos="0.05 0 0" ref="15"/>
        <geom name="gem" type="mesh" mesh="gem" pos="0.2 0 0" euler="0 70 0" contype="0" conaffinity="0" density="200"/>
        <site name="wrist" pos="0.1 0.02 0.03" euler="20 30 40"/>
        <body name="hand" pos="0.3 0 0">
          <joint name="ball" type="ball" range="0 25" stiffness="1"/>
          <geom name="palm" size="0.05" pos="0.1 0 0"/>
          <geom size="0.03" pos="0.1 0.08 0.02"/>
          <site name="imu" pos="0.05 -0.02 0.01" euler="-40 10 70"/>
        </body>
      </body>
    </body>
    <body name="rod" pos="1.5 0 0.048">
      <freejoint/>
      <geom name="rod" type="capsule" fromto="-0.2 0 0 0.3 0 0" size="0.05"/>
      <site name="heel" size="0.08" pos="-0.2 0 0"/>
      <site name="down" pos="0 0 0.3" euler="160 0 0"/>
      <site name="up" euler="20 10 0"/>
      <site name="far" pos="0 0 0.3" euler="0 95 0"/>
    </body>
    <body name="cart" pos="-1 1 0.098">
      <freejoint/>
      <geom name="wheel" size="0.1" condim="6"/>
      <geom size="0.05" pos="0.2 0 -0.05"/>
      <body name="mast" pos="0 0 0.2">
        <geom name="mast" size="0.05" pos="0.02 0 0"/>
        <site name="mast" euler="0 30 0"/>
      </body>
    </body>
    <body name="tied" pos="0 -1.5 1">
      <freejoint/>
      <geom size="0.1" pos="0.1 0 0"/>
      <body pos="0 0 -0.3" name="tail"><geom size="0.05"/><site name="tail"/></body>
    </body>
  </worldbody>
  <equality><connect body1="tail" anchor="0.1 0 0"/></equality>
  <tendon>
    <spatial name="cord" range="0 2.3" margin="0.02" stiffness="2" springlength="1.5" armature="0.01">
      <site site="yard"/>
      <site site="wrist"/>
    </spatial>
    <fixed name="gauge"><joint joint="reach" coef="2"/><joint joint="twist" coef="-0.5"/></fixed>
  </tendon>
  <actuator>
    <motor name="winch" tendon="cord" gear="3"/>
    <position name="servo" joint="swing" kp="20" kv="1" gear="1.5"/>
    <motor name="push" joint="swing" gear="-2" forcerange="-0.3 0.3"/>
  </actuator>
  <sensor>
    <jointpos name="jointpos" joint="twist"/>
    <jointvel name="jointvel" joint="reach" cutoff="0.2"/>
    <ballquat name="ballquat" joint="ball"/>
    <ballangvel name="ballangvel" joint="ball"/>
    <jointlimitpos name="limitpos" joint="swing"/>
    <jointlimitvel name="limitvel" joint="swing"/>
    <jointlimitpos name="conepos" joint="ball"/>
    <jointlimitvel name="conevel" joint="ball"/>
    <actuatorpos name="actuatorpos" actuator="servo"/>
    <actuatorvel name="actuatorvel" actuator="push"/>
    <actuatorfrc name="servo" actuator="servo"/>
    <actuatorfrc name="push" actuator="push"/>
    <tendonpos name="tendonpos" tendon="cord"/>
    <tendonvel name="tendonvel" tendon="gauge"/>
    <tendonlimitpos name="cordpos" tendon="cord"/>
    <tendonlimitvel name="cordvel" tendon="cord"/>
    <tendonactuatorfrc name="winch" tendon="cord"/>
    <actuatorpos name="wound" actuator="winch"/>
    <user name="user" dim="2"/>
    <framepos name="pos" objtype="site" objname="imu"/>
    <framepos name="relative_pos" objtype="geom" objname="gem" reftype="camera" refname="eye"/>
    <framequat name="quat" objtype="site" objname="imu"/>
    <framequat name="rod_quat" objtype="xbody" objname="rod"/>
    <framequat name="relative_quat" objtype="body" objname="hand" reftype="xbody" refname="cart"/>
    <framexaxis name="x" objtype="body" objname="hand"/>
    <frameyaxis name="y" objtype="geom" objname="rod" reftype="site" refname="wrist"/>
    <framezaxis name="z" objtype="camera" objname="eye" reftype="xbody" refname="world"/>
    <framelinvel name="linvel" objtype="body" objname="rod"/>
    <framelinvel name="relative_linvel" objtype="site" objname="imu" reftype="site" refname="heel"/>
    <frameangvel name="relative_angvel" objtype="xbody" objname="hand" reftype="geom" refname="upper"/>
    <gyro name="gyro" site="imu"/>
    <velocimeter name="velocimeter" site="imu"/>
    <magnetometer name="magnetometer" site="imu"/>
    <subtreecom name="com" body="fore"/>
    <subtreelinvel name="com_velocity" body="world"/>
    <subtreeangmom name="momentum" body="upper"/>
    <rangefinder name="down" site="down" data="dist dir origin point normal depth"/>
    <rangefinder name="up" site="up"/>
    <rangefinder name="far" site="far" data="dist dir point"/>
    <insidesite name="inside" objtype="xbody" objname="rod" site="yard"/>
    <insidesite name="outside" objtype="site" objname="imu" site="yard"/>
    <distance name="distance" body1="hand" geom2="floor" cutoff="5"/>
    <distance name="too_far" geom1="palm" geom2="rod" cutoff="0.1"/>
    <normal name="normal" geom1="wheel" body2="rod" cutoff="5"/>
    <fromto name="fromto" site1="heel" geom2="palm" cutoff="5"/>
    <e_kinetic name="kinetic"/>
    <e_potential name="potential"/>
    <clock name="clock"/>
    <!-- The rest need forces. -->
    <accelerometer name="accelerometer" site="imu"/>
    <accelerometer name="rod_accelerometer" site="heel"/>
    <framelinacc name="linacc" objtype="body" objname="fore"/>
    <frameangacc name="angacc" objtype="site" objname="mast"/>
    <jointactuatorfrc name="drive" joint="swing"/>
    <jointlimitfrc name="limitfrc" joint="swing"/>
    <jointlimitfrc name="conefrc" joint="ball"/>
    <tendonlimitfrc name="cordfrc" tendon="cord"/>
    <force name="force" site="wrist"/>
    <torque name="torque" site="wrist"/>
    <force name="mast_force" site="mast"/>
    <torque name="mast_torque" site="mast"/>
    <force name="tail_force" site="tail"/>
    <torque name="tail_torque" site="tail"/>
    <torque name="rod_torque" site="heel"/>
    <touch name="touch" site="heel"/>
    <contact name="wheel" geom1="wheel" geom2="floor" data="found force torque dist pos normal tangent linvel angvel"/>
    <contact name="deepest" body2="rod" num="3" reduce="mindist" data="found dist pos normal tangent"/>
    <contact name="strongest" site="yard" reduce="maxforce" data="pos normal"/>
    <contact name="net" subtree1="cart" reduce="netforce" data="found force torque dist pos normal tangent"/>
    <contact name="all"/>
  </sensor>
</mujoco>
