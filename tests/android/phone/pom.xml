<?xml version="1.0" encoding="UTF-8"?>
<!-- Only names what tests/android/build-phone fetches for the simulated phone. -->
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <groupId>handrail</groupId>
  <artifactId>phone</artifactId>
  <version>0</version>
  <dependencies>
    <dependency>
      <groupId>org.robolectric</groupId>
      <artifactId>robolectric</artifactId>
      <version>4.14.1</version>
      <!-- Not on Maven Central. androidx/ has the little of them that Robolectric needs to start. -->
      <exclusions>
        <exclusion>
          <groupId>androidx.test</groupId>
          <artifactId>*</artifactId>
        </exclusion>
        <exclusion>
          <groupId>androidx.test.espresso</groupId>
          <artifactId>*</artifactId>
        </exclusion>
      </exclusions>
    </dependency>
    <dependency>
      <groupId>org.robolectric</groupId>
      <artifactId>android-all-instrumented</artifactId>
      <version>14-robolectric-10818077-i7</version>
    </dependency>
    <dependency>
      <groupId>junit</groupId>
      <artifactId>junit</artifactId>
      <version>4.13.2</version>
    </dependency>
  </dependencies>
</project>
