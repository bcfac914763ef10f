<!-- Every kind of path, with springs, dampers and armature, without constraints. -->
<mujoco>
  <option timestep="0.002" tolerance="1e-14"><flag contact="disable"/></option>
  <default>
    <default class="rod"><geom type="capsule" size=".04" fromto="0 0 0 .3 .02 0"/></default>
    <tendon stiffness="20" damping=".4"/>
  </default>
  <worldbody>
    <site name="left" pos="-.4 .03 1.02"/>
    <site name="above" pos="0 .05 1.3"/>
    <site name="below" pos=".05 -.02 .7"/>
    <site name="within" pos="0 .01 1.02"/>
    <site name="on axis" pos="0 .4 1.01"/>
    <body name="mocap" mocap="true" pos="1 0 1.6"><site name="hook" pos="0 .1 0"/></body>
    <body pos="0 0 1">
      <joint name="shoulder" axis="0 1 0" ref="10" springref="25"/>
      <geom class="rod"/>
      <geom name="drum" type="cylinder" size=".09" fromto="0 -.05 0 .005 .05 0"/>
      <site name="upper" pos=".15 0 .1"/>
      <body pos=".3 0 0">
        <joint name="reach" type="slide" axis="1 .2 0"/>
        <joint name="elbow" type="ball" armature=".01"/>
        <geom class="rod"/>
        <site name="tip" pos=".3 .1 .02"/>
        <site name="middle" pos=".15 -.05 .06"/>
      </body>
    </body>
    <body pos=".1 0 1">
      <geom name="globe" size=".17" contype="0" conaffinity="0"/>
    </body>
    <body pos=".9 .1 .6" euler="10 30 0">
      <freejoint/>
      <geom class="rod"/>
      <site name="eye" pos=".05 0 .05"/>
    </body>
  </worldbody>
  <tendon>
    <fixed name="fixed" armature=".05"><joint joint="shoulder" coef=".5"/><joint joint="reach" coef="-2"/></fixed>
    <spatial name="heavy" armature=".3" springlength=".6 .9">
      <site site="left"/><site site="upper"/><site site="tip"/>
    </spatial>
    <spatial name="cable" springlength="0 .95" stiffness="60" damping="8" armature=".2">
      <site site="hook"/><site site="eye"/>
    </spatial>
    <spatial name="tackle" springlength=".5">
      <site site="left"/><site site="middle"/>
      <pulley divisor="2"/><site site="middle"/><site site="eye"/>
      <pulley divisor="4"/><site site="tip"/><site site="hook"/>
    </spatial>
    <spatial name="drum"><site site="left"/><geom geom="drum"/><site site="middle"/></spatial>
    <spatial name="over drum"><site site="left"/><geom geom="drum" sidesite="above"/><site site="tip"/></spatial>
    <spatial name="under drum"><site site="left"/><geom geom="drum" sidesite="below"/><site site="eye"/></spatial>
    <spatial name="through drum"><site site="below"/><geom geom="drum" sidesite="within"/><site site="tip"/></spatial>
    <spatial name="beside drum"><site site="below"/><geom geom="drum" sidesite="on axis"/><site site="tip"/></spatial>
    <spatial name="globe"><site site="left"/><geom geom="globe"/><site site="tip"/></spatial>
    <spatial name="over globe"><site site="left"/><geom geom="globe" sidesite="above"/><site site="eye"/></spatial>
    <spatial name="through globe"><site site="hook"/><geom geom="globe" sidesite="within"/><site site="eye"/></spatial>
    <spatial name="measured" stiffness="0" damping="0"><site site="upper"/><site site="eye"/></spatial>
  </tendon>
  <actuator>
    <position name="winch" tendon="tackle" kp="10" dampratio=".5" gear="1.5" damping=".1"/>
    <motor name="pull" tendon="over drum" gear="4"/>
  </actuator>
</mujoco>
