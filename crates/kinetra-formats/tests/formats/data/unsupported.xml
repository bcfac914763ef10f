<!-- Each thing that docs/supported-elements.md calls not supported. -->
<mujoco>
  <option integrator="discrete" noslip_iterations="1" noslip_tolerance="1" ccd_iterations="1" ccd_tolerance="1"
          sdf_iterations="1" sdf_initpoints="1" sleep_tolerance="1">
    <flag nativeccd="disable" multiccd="disable" diagexact="enable" ipc="enable" speculative="enable" primalnoslip="enable"/>
  </option>
  <extension><plugin plugin="x"/></extension>
  <deformable><flex/></deformable>
  <asset>
    <mesh name="gem" builtin="sphere" params="0"/>
    <mesh name="pad" builtin="plate" params="3 3"/>
  </asset>
  <worldbody>
    <site name="post" pos="0 0 5"/>
    <camera name="eye" resolution="2 2"/>
    <geom type="sdf"/>
    <body sleep="never">
      <joint name="hinge" damping="1 2" stiffness="1 2" springyield="1"/>
      <geom name="ball" size="1" adhesion="1" surfacevel="0 0 0 1 0 0"/>
      <geom type="mesh" mesh="gem" fluidshape="ellipsoid"/>
      <site name="tip" pos="3 0 0"/>
      <composite/>
      <flexcomp name="net" count="2 2 1" dof="radial">
        <edge equality="true" damping="1" solref="1 1"/>
        <elasticity yield="1" section="box"/>
        <contact solimp="1 1 1" margin="1" gap="1" ipc="true"/>
      </flexcomp>
      <flexcomp name="lump" type="gmsh"/>
    </body>
  </worldbody>
  <equality><flexstrain/></equality>
  <tendon>
    <spatial><site site="post"/><geom geom="ball" capstan="1"/><site site="tip"/></spatial>
    <spatial><site site="post"/><geom geom="ball" turns="1"/><site site="tip"/></spatial>
  </tendon>
  <actuator>
    <motor joint="hinge" delay="1"/>
    <muscle joint="hinge"/>
    <dcmotor joint="hinge"/>
    <pid joint="hinge"/>
    <orientation site="tip" refsite="post"/>
  </actuator>
  <sensor>
    <clock delay="1" interval="1"/>
    <camprojection site="tip" camera="eye"/>
    <tactile geom="ball" mesh="pad"/>
    <user dim="5"/>
    <rangefinder camera="eye" data="dist point"/>
    <insidesite objtype="geom" objname="ball" site="post" enclosed="true"/>
  </sensor>
</mujoco>
