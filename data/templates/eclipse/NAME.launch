<?xml version="1.0" encoding="UTF-8" standalone="no"?>
<launchConfiguration type="org.eclipse.cdt.launch.applicationLaunchType">
  <stringAttribute key="org.eclipse.cdt.launch.PROJECT_ATTR" value="@TITLE@"/>
  <stringAttribute key="org.eclipse.cdt.launch.PROGRAM_NAME" value="@PROGRAM@"/>
  <stringAttribute key="org.eclipse.cdt.dsf.gdb.DEBUG_NAME" value="cuda-gdb"/>
</launchConfiguration>
