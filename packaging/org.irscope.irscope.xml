<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="text/x-llvm-ir">
    <comment>LLVM IR</comment>
    <sub-class-of type="text/plain"/>
    <glob pattern="*.ll"/>
  </mime-type>
  <mime-type type="application/x-spirv">
    <comment>SPIR-V module</comment>
    <magic><match type="little32" offset="0" value="0x07230203"/></magic>
    <glob pattern="*.spv"/>
  </mime-type>
  <mime-type type="application/x-irscope-trace">
    <comment>irscope trace</comment>
    <sub-class-of type="application/vnd.sqlite3"/>
    <icon name="org.irscope.irscope"/>
    <magic priority="60">
      <match type="string" offset="0" value="SQLite format 3"><match type="string" offset="68" value="IRSC"/></match>
    </magic>
    <glob pattern="*.irscope"/>
  </mime-type>
</mime-info>
