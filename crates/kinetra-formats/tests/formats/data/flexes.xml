<!-- Each type of flexcomp, and each way to place and to pin one. -->
<mujoco>
  <default>
    <flex radius="0.002" rgba="1 0 0 1"><contact friction="0.7" selfcollide="none"/></flex>
    <default class="thick"><flex radius="0.004"><contact contype="2" conaffinity="4" condim="1"/></flex></default>
  </default>
  <asset><mesh name="dart" file="dart.obj" scale="1 2 3" refpos="0.1 0 0" refquat="0.8 0.6 0 0"/></asset>
  <worldbody>
    <flexcomp name="rope" dim="1" count="5 2 2" mass="2" pos="0 0 1"><edge equality="true"/><pin range="0 1" id="4"/></flexcomp>
    <flexcomp name="sheet" count="4 3 1" spacing="0.1 0.2 0.3" euler="10 20 30" class="thick">
      <edge equality="true"/><pin grid="3 2 1 0"/><pin gridrange="0 1 2 1"/>
    </flexcomp>
    <flexcomp name="block" dim="3" count="2 3 2" mass="0.5"><elasticity young="1e4"/><pin gridrange="1 0 0 1 1 1"/></flexcomp>
    <flexcomp name="box" type="box" dim="3" count="3 4 3"><elasticity young="1e4"/><pin id="0 25"/></flexcomp>
    <flexcomp name="basket" type="box" count="4 3 3"><edge equality="true"/></flexcomp>
    <flexcomp name="drum" type="cylinder" dim="3" count="4 3 2" spacing="0.1 0.2 0.3"><elasticity young="1e4"/></flexcomp>
    <flexcomp name="bowl" type="ellipsoid" count="3 3 4" spacing="0.1 0.2 0.3"><edge equality="true"/></flexcomp>
    <flexcomp name="disc" type="disc" count="5 4 1" spacing="0.5 0.6 1"><edge equality="true"/></flexcomp>
    <flexcomp name="ring" type="circle" dim="1" count="7 1 1"><edge equality="true"/></flexcomp>
    <body name="hub" pos="1 2 3" euler="0 0 40">
      <joint/>
      <geom size="0.1"/>
      <frame pos="0 0 1" euler="50 0 0">
        <flexcomp name="spike" type="direct" dim="3" scale="1 2 3" pos="0.1 0 0" element="0 1 3 4  1 4 3 5"
                  point="0 0 0  1 0 0  9 9 9  0 1 0  0 0 1  1 1 1"><elasticity young="1e4"/><pin id="3"/></flexcomp>
      </frame>
    </body>
    <flexcomp name="shell" type="mesh" file="dart.obj" scale="2 1 1"><edge equality="true"/><pin id="2"/></flexcomp>
    <flexcomp name="asset" mesh="dart"><edge equality="true"/></flexcomp>
    <flexcomp name="gem" type="mesh" dim="3" file="gem.obj" origin="0 0 0.2" scale="1 1 2"><elasticity young="1e4"/></flexcomp>
  </worldbody>
</mujoco>
