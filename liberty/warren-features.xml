<?xml version="1.0" encoding="UTF-8"?>
<!-- What Warren needs of any server that runs it, as the stock WAR or as a library. -->
<server>
  <featureManager>
    <feature>beanValidation-3.0</feature>
    <feature>cdi-4.0</feature>
    <feature>concurrent-3.0</feature>
    <feature>jndi-1.0</feature>
    <feature>jsonb-3.0</feature>
    <feature>mail-2.1</feature>
    <feature>persistence-3.1</feature>
    <feature>servlet-6.0</feature>
    <feature>mpConfig-3.1</feature>
    <feature>mpHealth-4.0</feature>
    <feature>mpMetrics-5.1</feature>
    <feature>mpTelemetry-2.1</feature>
  </featureManager>

  <!-- Warren leaves 32 of these to HTTP, and shares the rest among the queues that have work. -->
  <variable name="warren.threads" defaultValue="192"/>
  <executor coreThreads="${warren.threads}"/>
</server>
