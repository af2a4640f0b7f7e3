<?xml version="1.0" encoding="UTF-8"?>
<!-- HBase's MapReduce tools, which are peers in the benchmark, and Hadoop Streaming, which runs
     examples/hadoop. They go after the server's jars on the class path. -->
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <groupId>rowscope</groupId>
  <artifactId>mapreduce</artifactId>
  <version>1</version>
  <packaging>pom</packaging>
  <dependencies>
    <dependency>
      <groupId>org.apache.hbase</groupId>
      <artifactId>hbase-mapreduce</artifactId>
      <version>${hbase.version}</version>
    </dependency>
    <dependency>
      <groupId>org.apache.hadoop</groupId>
      <artifactId>hadoop-streaming</artifactId>
      <version>2.10.2</version>
    </dependency>
  </dependencies>
</project>
