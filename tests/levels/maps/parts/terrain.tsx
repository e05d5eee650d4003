<?xml version="1.0" encoding="UTF-8"?>
<tileset version="1.10" tiledversion="1.10.2" name="terrain" tilewidth="32" tileheight="32" tilecount="6" columns="6">
 <image source="terrain.png" width="192" height="32"/>
 <tile id="1" type="Rock"/>
 <tile id="2" type="Water"/>
 <tile id="3" type="Post">
  <objectgroup draworder="index" id="2">
   <object id="1" name="foot" x="2" y="20" width="8" height="10"/>
  </objectgroup>
 </tile>
 <tile id="4" type="Crate">
  <properties>
   <property name="weight" type="float" value="2.5"/>
  </properties>
 </tile>
 <tile id="5" type="Lava"/>
</tileset>
