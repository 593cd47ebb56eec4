<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-life-rle">
    <comment>Life pattern</comment>
    <acronym>RLE</acronym>
    <expanded-acronym>Run-Length Encoded</expanded-acronym>
    <sub-class-of type="text/plain"/>
    <icon name="tessera"/>
    <glob pattern="*.rle"/>
    <magic priority="60">
      <match type="string" offset="0" value="#CXRLE"/>
    </magic>
    <!-- Scripts also begin with "x = ", so the rest of the header must follow. -->
    <magic priority="40">
      <match type="string" offset="0" value="x = ">
        <match type="string" offset="5:24" value=", y = "/>
      </match>
    </magic>
  </mime-type>
  <mime-type type="application/x-life-plaintext">
    <comment>Life pattern in plaintext</comment>
    <sub-class-of type="text/plain"/>
    <icon name="tessera"/>
    <glob pattern="*.cells"/>
  </mime-type>
  <mime-type type="application/x-life">
    <comment>Life 1.05 or 1.06 pattern</comment>
    <sub-class-of type="text/plain"/>
    <icon name="tessera"/>
    <magic priority="60">
      <match type="string" offset="0" value="#Life 1.0"/>
    </magic>
  </mime-type>
  <mime-type type="application/x-macrocell">
    <comment>Macrocell pattern</comment>
    <sub-class-of type="text/plain"/>
    <icon name="tessera"/>
    <magic priority="60">
      <match type="string" offset="0" value="[M2]"/>
    </magic>
  </mime-type>
  <mime-type type="application/x-mcell">
    <comment>MCell pattern</comment>
    <sub-class-of type="text/plain"/>
    <icon name="tessera"/>
    <glob pattern="*.mcl"/>
    <magic priority="60">
      <match type="string" offset="0" value="#MCell"/>
    </magic>
  </mime-type>
  <mime-type type="application/x-tessera">
    <comment>Tessera snapshot</comment>
    <icon name="tessera"/>
    <glob pattern="*.tessera"/>
    <magic priority="60">
      <match type="string" offset="0" value="\x89TESSERA"/>
    </magic>
  </mime-type>
  <mime-type type="application/x-tessera-stencil">
    <comment>Tessera stencil model</comment>
    <sub-class-of type="text/plain"/>
    <icon name="tessera"/>
    <glob pattern="*.stencil"/>
  </mime-type>
</mime-info>
