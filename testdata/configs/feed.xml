<?xml version="1.0" encoding="UTF-8"?>
<beans xmlns="http://www.springframework.org/schema/beans">
  <bean id="other" class="example.Loader">
    <property name="threads" value="2"/>
  </bean>
  <bean id="pumps" class="example.feed.FlatFileFeedConfig">
    <property name="type" value="DELIMITED"/>
    <property name="quoteChar" value="'"/>
    <property name="delimiter" value="TAB"/>
    <property name="prefixesToSkip" value="#,//"/>
    <property name="linesToSkip" value="1"/>
    <property name="encoding" value="ISO-8859-1"/>
    <property name="lineEnd" value="LF"/>
    <property name="inputs">
      <list><value>pump</value><value>note</value><value>flow</value></list>
    </property>
    <property name="outputs">
      <list><value>flow</value><value>pump</value></list>
    </property>
  </bean>
</beans>
