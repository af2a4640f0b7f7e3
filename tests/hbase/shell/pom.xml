<?xml version="1.0" encoding="UTF-8"?>
<!-- The class path of `hbase shell`. This version works against the newer test cluster. -->
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <groupId>rowscope</groupId>
  <artifactId>test-shell</artifactId>
  <version>1</version>
  <packaging>pom</packaging>
  <dependencies>
    <dependency>
      <groupId>org.apache.hbase</groupId>
      <artifactId>hbase-shell</artifactId>
      <version>2.4.17</version>
    </dependency>
  </dependencies>
</project>
