<!-- Each thing that docs/supported-elements.md calls visual only. -->
<mujoco>
  <compiler texturedir="a" discardvisual="true" fusestatic="true" usethread="false" conflict="error"><lengthrange/></compiler>
  <option jacobian="dense">
    <flag midphase="disable" island="disable" autoreset="disable" energy="enable" fwdinv="enable" invdiscrete="enable"/>
  </option>
  <visual><map/></visual>
  <statistic extent="1"/>
  <size nkey="1"/>
  <custom><text name="a" data="b"/></custom>
  <asset>
    <texture name="a"/>
    <skin/>
    <material name="red" rgba="1 0 0 1"/>
    <mesh name="m" vertex="0 0 0 1 0 0 0 1 0 0 0 1" normal="" texcoord="" smoothnormal="true"/>
  </asset>
  <worldbody>
    <body user="1">
      <light/>
      <camera/>
      <joint name="hinge" group="1"/>
      <geom type="mesh" mesh="m" material="red"/>
    </body>
  </worldbody>
  <tendon><fixed width="1"><joint joint="hinge" coef="1"/></fixed></tendon>
  <actuator><motor joint="hinge" lengthrange="0 1"/></actuator>
  <sensor><clock noise="1"/></sensor>
</mujoco>
