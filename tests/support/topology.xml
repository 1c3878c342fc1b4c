<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE topology SYSTEM "hwloc2.dtd">
<topology version="2.0">
 <object type="Machine" os_index="0" cpuset="0xf" complete_cpuset="0xf" nodeset="0xf" complete_nodeset="0xf" allowed_cpuset="0xf" allowed_nodeset="0xf">
  <object type="Package" os_index="0" cpuset="0x3" complete_cpuset="0x3" nodeset="0x3" complete_nodeset="0x3">
   <object type="L3Cache" cpuset="0x1" complete_cpuset="0x1" nodeset="0x1" complete_nodeset="0x1" cache_size="1048576" depth="3" cache_type="0">
    <object type="NUMANode" os_index="0" cpuset="0x1" complete_cpuset="0x1" nodeset="0x1" complete_nodeset="0x1"/>
    <object type="PU" os_index="0" cpuset="0x1" complete_cpuset="0x1" nodeset="0x1" complete_nodeset="0x1"/>
    <object type="Bridge" bridge_type="0-1" depth="0" bridge_pci="0000:[00-00]">
     <object type="PCIDev" pci_busid="0000:00:00.0" pci_type="0207 [15b3:101b] [15b3:0007] 00">
      <object type="OSDev" name="test_0" osdev_type="3"/>
     </object>
    </object>
   </object>
   <object type="L3Cache" cpuset="0x2" complete_cpuset="0x2" nodeset="0x2" complete_nodeset="0x2" cache_size="1048576" depth="3" cache_type="0">
    <object type="NUMANode" os_index="1" cpuset="0x2" complete_cpuset="0x2" nodeset="0x2" complete_nodeset="0x2"/>
    <object type="PU" os_index="1" cpuset="0x2" complete_cpuset="0x2" nodeset="0x2" complete_nodeset="0x2"/>
    <object type="Bridge" bridge_type="0-1" depth="0" bridge_pci="0000:[01-01]">
     <object type="PCIDev" pci_busid="0000:01:00.0" pci_type="0207 [15b3:101b] [15b3:0007] 00">
      <object type="OSDev" name="test_1" osdev_type="3"/>
     </object>
    </object>
   </object>
  </object>
  <object type="Package" os_index="1" cpuset="0xc" complete_cpuset="0xc" nodeset="0xc" complete_nodeset="0xc">
   <object type="L3Cache" cpuset="0x4" complete_cpuset="0x4" nodeset="0x4" complete_nodeset="0x4" cache_size="1048576" depth="3" cache_type="0">
    <object type="NUMANode" os_index="2" cpuset="0x4" complete_cpuset="0x4" nodeset="0x4" complete_nodeset="0x4"/>
    <object type="PU" os_index="2" cpuset="0x4" complete_cpuset="0x4" nodeset="0x4" complete_nodeset="0x4"/>
   </object>
   <object type="L3Cache" cpuset="0x8" complete_cpuset="0x8" nodeset="0x8" complete_nodeset="0x8" cache_size="1048576" depth="3" cache_type="0">
    <object type="NUMANode" os_index="3" cpuset="0x8" complete_cpuset="0x8" nodeset="0x8" complete_nodeset="0x8"/>
    <object type="PU" os_index="3" cpuset="0x8" complete_cpuset="0x8" nodeset="0x8" complete_nodeset="0x8"/>
    <object type="Bridge" bridge_type="0-1" depth="0" bridge_pci="0000:[03-04]">
     <object type="PCIDev" pci_busid="0000:03:00.0" pci_type="0207 [15b3:101b] [15b3:0007] 00">
      <object type="OSDev" name="test_3a" osdev_type="3"/>
     </object>
     <object type="Bridge" bridge_type="1-1" depth="1" bridge_pci="0000:[04-04]" pci_busid="0000:03:01.0" pci_type="0604 [1000:c010] [0000:0000] 00">
      <object type="PCIDev" pci_busid="0000:04:00.0" pci_type="0207 [15b3:101b] [15b3:0007] 00">
       <object type="OSDev" name="test_3b" osdev_type="3"/>
      </object>
      <object type="PCIDev" pci_busid="0000:04:01.0" pci_type="0302 [10de:2330] [10de:16c1] 00"/>
     </object>
    </object>
   </object>
  </object>
 </object>
</topology>
