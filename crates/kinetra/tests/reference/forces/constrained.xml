<!-- Tendons' limits, friction and equalities, and what depends on MuJoCo's own way of stepping. -->
<mujoco>
  <option timestep="0.002" actuatorgroupdisable="2" tolerance="1e-14"><flag contact="disable"/></option>
  <default><geom type="capsule" size=".04" fromto="0 0 0 .3 .02 0"/></default>
  <worldbody>
    <site name="hook" pos=".2 0 1.5"/>
    <body pos="0 0 1">
      <joint name="root" axis="0 1 0" ref="10"/>
      <geom/>
      <body pos=".3 0 0"><joint name="left" axis="0 0 1"/><geom/><site name="left" pos=".3 0 .05"/></body>
      <body pos=".3 0 0" euler="0 40 0"><joint name="right" type="ball"/><geom/><site name="right" pos=".3 0 .05"/></body>
    </body>
    <body pos="1 0 1"><joint name="cart" type="slide" axis="1 0 0"/><geom/><site name="cart"/></body>
    <body pos=".2 .1 .8"><freejoint/><geom/><site name="bob"/></body>
  </worldbody>
  <tendon>
    <spatial name="rope" range="0 .7" margin=".02" solreflimit=".01 .8"><site site="hook"/><site site="bob"/></spatial>
    <spatial name="across" damping="2" frictionloss=".5"><site site="left"/><site site="right"/></spatial>
    <fixed name="sum" range="-.05 .1" armature=".1" actuatorfrcrange="-.5 .5">
      <joint joint="root" coef=".3"/><joint joint="left" coef=".4"/>
    </fixed>
    <spatial name="tow"><site site="cart"/><site site="right"/></spatial>
    <fixed name="held"><joint joint="left" coef="1"/><joint joint="cart" coef="2"/></fixed>
  </tendon>
  <equality>
    <tendon tendon1="tow" tendon2="sum" polycoef=".01 .5 .2 0 0" solref=".05 1"/>
    <tendon tendon1="held" polycoef=".1 0 0 0 0" solimp=".5 .8 .1"/>
  </equality>
  <actuator>
    <general name="early" joint="left" dyntype="filterexact" dynprm=".01" actearly="true" actrange="-.3 .3"/>
    <intvelocity name="disabled" joint="cart" group="2"/>
    <intvelocity name="winding" joint="right" gear="0 .1 0" kp="20" actrange="-.9 .9"/>
    <velocity name="first" tendon="sum" gear="3" forcerange="-.3 .3"/>
    <motor name="second" tendon="sum" gear="-2"/>
    <general name="grounded" site="hook" dyntype="filter" dynprm=".05"/>
  </actuator>
</mujoco>
