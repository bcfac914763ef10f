<!-- Every kind of soft constraint, for comparison with MuJoCo. scripts/solver_reference.py varies its options. -->
<mujoco model="contraption">
  <option iterations="200" tolerance="1e-14"/>
  <worldbody>
    <geom name="floor" type="plane" size="9 9 1" friction="0.6 0.01 0.002" margin="0.002"/>
    <body pos="0 0 0.098">
      <freejoint/>
      <geom name="ball" size="0.1" condim="6" solref="0.01 0.7" friction="0.4 0.03 0.01" margin="0.001" gap="0.01"/>
    </body>
    <body pos="0.1 0 0.24" euler="80 10 0">
      <freejoint/>
      <geom type="capsule" size="0.08 0.2" pos="0.01 0 0.02" condim="4" solimp="0.7 0.99 0.02 0.3 3"/>
    </body>
    <body pos="1 0 0.11" euler="4 7 30">
      <freejoint/>
      <geom type="box" size="0.2 0.15 0.1" solref="-3000 -60"/>
    </body>
    <body pos="2 0 0.1" euler="2 3 0">
      <freejoint/>
      <geom type="cylinder" size="0.15 0.1" priority="1" friction="0.2" solref="0.001 1"/>
    </body>
    <body pos="3 0 0.049" euler="0 89.8 20">
      <freejoint/>
      <geom name="skate" type="capsule" size="0.05 0.2"/>
    </body>
    <body pos="4 0 0.099">
      <joint type="slide" axis="1 0 0" armature="1"/>
      <joint type="slide" axis="0 0 1" armature="2"/>
      <geom size="0.1" condim="1" priority="2"/>
    </body>

    <site name="hook" pos="0.2 2 1.4"/>
    <body name="upper" pos="0 2 1">
      <joint type="ball" range="0 1" damping="0.05" margin="0.01" solreflimit="0.03 1"/>
      <geom type="capsule" fromto="0 0 0 0.3 0 0" size="0.03"/>
      <site name="eye" pos="0.2 0 0"/>
      <body pos="0.3 0 0">
        <joint name="elbow" axis="0 1 0" range="-1 1" frictionloss="0.05" solimpfriction="0.8 0.9 0.1" armature="0.01"
               actuatorfrcrange="-0.1 0.1"/>
        <joint name="reach" type="slide" axis="1 0 0" range="-0.002 0.002" damping="2" stiffness="30"/>
        <geom type="capsule" fromto="0 0 0 0.3 0 0" size="0.03"/>
        <body name="hand" pos="0.3 0 0">
          <joint name="wrist" axis="0 1 1" ref="10"/>
          <geom type="box" size="0.05 0.04 0.02" pos="0.06 0 0"/>
        </body>
      </body>
    </body>
    <body name="tool" pos="0.9 2 1" euler="10 20 30">
      <freejoint/>
      <geom type="box" size="0.05 0.03 0.04" pos="0.02 0.01 0"/>
    </body>
    <body name="charm" pos="0.9 2 0.7">
      <freejoint/>
      <geom size="0.03"/>
      <body pos="0 0 -0.1">
        <joint axis="1 0 0"/>
        <geom size="0.03" pos="0 0.05 0"/>
      </body>
    </body>
  </worldbody>
  <tendon>
    <fixed name="sum" range="-0.001 0.001" frictionloss="0.02" armature="0.02" damping="0.1" solreflimit="0.05 1">
      <joint joint="elbow" coef="0.5"/>
      <joint joint="reach" coef="2"/>
    </fixed>
    <fixed name="twist">
      <joint joint="wrist" coef="0.1"/>
    </fixed>
    <spatial name="stay" range="0 0.39" margin="0.01" solimplimit="0.5 0.9 0.1">
      <site site="hook"/>
      <site site="eye"/>
    </spatial>
  </tendon>
  <contact>
    <pair geom1="floor" geom2="skate" friction="0.05 0.9" solref="0.015 1" solreffriction="0.05 1" margin="0.03"/>
  </contact>
  <equality>
    <weld body1="hand" body2="tool" anchor="-0.1 0 0" torquescale="0.3" solimp="0.8 0.95 0.05"/>
    <connect body1="charm" body2="tool" anchor="0 0 0.2" solref="0.03 0.8"/>
    <joint joint1="wrist" joint2="elbow" polycoef="0.01 0.5 2 0 0" solref="0.04 1"/>
    <tendon tendon1="twist" tendon2="stay" polycoef="0 0.3 1 0 0" solref="0.1 1"/>
  </equality>
  <actuator>
    <position joint="elbow" kp="5" kv="0.5"/>
    <general tendon="stay" dyntype="filter" dynprm="0.05" biastype="affine" biasprm="-1 0 -2"/>
  </actuator>
</mujoco>
