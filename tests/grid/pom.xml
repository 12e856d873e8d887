<?xml version="1.0" encoding="UTF-8"?>
<!-- Only names what tests/grid/grid fetches. -->
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <groupId>handrail</groupId>
  <artifactId>grid</artifactId>
  <version>0</version>
  <dependencies>
    <dependency>
      <groupId>org.seleniumhq.selenium</groupId>
      <artifactId>selenium-grid</artifactId>
      <version>4.48.0</version>
    </dependency>
  </dependencies>
</project>
