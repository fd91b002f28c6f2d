<bean class="FlatFileFeedConfig">
  <property name="delimiter" value="COMMA"/>
  <property name="header" value="true"/>
  <property name="outputs" value="placed,id,note"/>
</bean>
