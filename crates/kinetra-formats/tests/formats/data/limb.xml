<!-- What assembly.xml attaches. Its units, defaults and assets differ from that model's. -->
<mujoco model="limb">
  <compiler angle="radian" boundmass="0.5"/>
  <default>
    <geom density="500"/>
    <motor gear="3"/>
    <default class="stiff"><joint stiffness="7" range="-1 1"/></default>
  </default>
  <asset><mesh file="dart.obj" scale="0.5 0.5 0.5"/></asset>
  <worldbody>
    <geom name="stand" type="box" size="0.1 0.2 0.3" euler="0.3 0 0"/>
    <frame pos="0 0 5" childclass="stiff">
      <frame name="mount" pos="0 1 0" euler="0 0.5 0">
        <body name="upper" pos="1 0 0" euler="0 0 1">
          <joint name="shoulder"/>
          <geom name="bone" type="capsule" size="0.05 0.2"/>
          <body name="lower" pos="0 0 1">
            <joint name="elbow" axis="1 0 0"/>
            <geom name="blade" type="mesh" mesh="dart"/>
          </body>
        </body>
      </frame>
    </frame>
    <body name="spare"><joint name="spare" type="slide"/><geom size="0.1"/></body>
  </worldbody>
  <actuator>
    <motor name="shoulder" joint="shoulder"/>
    <motor name="spare" joint="spare"/>
    <motor name="elbow" joint="elbow" gear="5"/>
  </actuator>
  <keyframe><key name="bent" qpos="0.1 0.2 0.3" ctrl="4 5 6"/></keyframe>
</mujoco>
