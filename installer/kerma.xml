<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <!-- Most TOML files belong to other programs, so only a name that says so is claimed. -->
  <mime-type type="application/x-kerma-scene">
    <comment>Kerma scene</comment>
    <sub-class-of type="text/plain"/>
    <icon name="kerma"/>
    <glob pattern="*.kerma.toml" weight="60"/>
  </mime-type>
  <mime-type type="application/x-kerma-lesson">
    <comment>Kerma lesson</comment>
    <sub-class-of type="text/plain"/>
    <icon name="kerma"/>
    <glob pattern="*.lesson"/>
  </mime-type>
</mime-info>
