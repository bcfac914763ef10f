<!-- Both models of drag in a wind, on free bodies and on links. -->
<mujoco>
  <option timestep="0.002" density="300" viscosity=".8" wind=".5 -.3 .2"><flag contact="disable"/></option>
  <worldbody>
    <body pos="0 0 1"><freejoint/><geom type="box" size=".1 .05 .2" pos=".02 0 .03" euler="10 20 30"/></body>
    <body pos="1 0 1">
      <freejoint/>
      <geom type="ellipsoid" size=".2 .1 .03" pos=".05 0 0" euler="0 20 0" fluidshape="ellipsoid"/>
    </body>
    <body pos="2 0 1">
      <freejoint/>
      <geom type="capsule" size=".04" fromto="0 0 0 .3 .1 .1"/>
      <body pos=".3 .1 .1">
        <joint axis="0 1 .2"/>
        <inertial pos=".1 0 0" mass="2" diaginertia=".02 .02 .01" euler="30 10 50"/>
        <body pos=".2 0 0">
          <joint type="ball"/>
          <geom type="capsule" size=".04 .1" fluidshape="ellipsoid" fluidcoef=".7 .1 1 2 .5"/>
          <geom type="cylinder" size=".08 .03" pos=".1 0 0" fluidshape="ellipsoid"/>
          <geom type="box" size=".05 .08 .03" pos="0 .1 0" euler="0 0 30" fluidshape="ellipsoid"/>
          <geom size=".05" pos="0 0 .2" fluidshape="ellipsoid"/>
          <geom size=".05" pos="0 0 -.2"/>
        </body>
      </body>
      <body pos="-.1 0 0"><geom type="box" size=".05 .1 .02"/><geom size=".05" pos=".02 .1 .05"/></body>
    </body>
  </worldbody>
</mujoco>
