<!-- Every kind of actuator and transmission, without constraints. -->
<mujoco>
  <option timestep="0.002"><flag contact="disable"/></option>
  <default><geom type="capsule" size=".04" fromto="0 0 0 .3 .02 0"/></default>
  <worldbody>
    <site name="base" pos=".1 .2 .9" euler="10 20 30"/>
    <site name="slider" pos="-.5 0 1" euler="0 85 0"/>
    <body pos="0 0 1" gravcomp=".7">
      <joint name="shoulder" axis="0 1 0" range="-500 500" actuatorgravcomp="true" actuatorfrcrange="-5 3"/>
      <geom/>
      <site name="pin" pos=".1 .02 .03"/>
      <body pos=".3 0 0" gravcomp="1.2">
        <joint name="reach" type="slide" axis="1 .2 0" ref=".05" range="-9 9" damping=".5"/>
        <geom/>
        <site name="forearm" pos=".1 0 .1" euler="0 30 50"/>
        <body pos=".3 0 0" euler="20 0 40">
          <joint name="wrist" type="ball" armature=".01"/>
          <geom/>
          <site name="tip" pos=".3 0 .05" euler="40 10 0"/>
        </body>
      </body>
    </body>
    <body pos="1 1 1" euler="10 30 0">
      <freejoint name="drone"/>
      <geom/>
      <geom fromto="0 0 0 0 .2 .1"/>
      <site name="rotor" pos=".1 .1 0" euler="5 0 15"/>
    </body>
  </worldbody>
  <tendon>
    <fixed name="belt" actuatorfrcrange="-1 1.5"><joint joint="shoulder" coef=".5"/><joint joint="reach" coef="-2"/></fixed>
  </tendon>
  <actuator>
    <motor name="motor" joint="shoulder" gear="-3" ctrlrange="-.5 .5" damping=".02" armature=".003"/>
    <position name="lagging" joint="shoulder" kp="4" dampratio=".8" timeconst=".03" forcerange="-2 1"/>
    <velocity name="velocity" joint="reach" kv="2" gear="1.5"/>
    <intvelocity name="integrating" joint="reach" kp="8" kv="1" inheritrange=".01"/>
    <damper name="brake" joint="reach" kv="3" ctrlrange="0 1"/>
    <cylinder name="cylinder" joint="reach" timeconst=".05" diameter="1.1" bias=".1 -.5 -.2"/>
    <general name="affine" joint="reach" gaintype="affine" gainprm="1 .5 -.3" biastype="affine" biasprm=".2 -1 .1"
             dyntype="filter" dynprm=".02"/>
    <position name="belt" tendon="belt" kp="3" dampratio="1" gear="2"/>
    <motor name="belt motor" tendon="belt" gear="2"/>
    <position name="ball" joint="wrist" gear="0 1.2 .5" kp=".4" dampratio=".5"/>
    <intvelocity name="winding" joint="wrist" gear=".3 0 0" kp="2"/>
    <motor name="ball in parent" jointinparent="wrist" gear=".1 .2 -.3"/>
    <motor name="free" joint="drone" gear="1 2 3 .01 .02 .03"/>
    <velocity name="free in parent" jointinparent="drone" gear="0 1 0 .1 0 .2" kv=".5"/>
    <motor name="rotor" site="rotor" gear="0 0 5 0 0 .1"/>
    <position name="shift" site="tip" refsite="base" gear="0 1 .5 0 0 0" kp="5" dampratio=".3"/>
    <position name="turn" site="tip" refsite="forearm" gear="0 0 0 .2 0 1" kp=".5" kv=".05"/>
    <position name="follow" site="rotor" refsite="tip" gear="1 0 0 0 .1 0" kp="1" kv=".2"/>
    <position name="piston" cranksite="pin" slidersite="slider" cranklength=".5" kp="6" kv=".5"/>
    <position name="short rod" cranksite="tip" slidersite="forearm" cranklength=".02" kp="2"/>
  </actuator>
</mujoco>
