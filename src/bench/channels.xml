<?xml version="1.0" encoding="UTF-8"?>
<!-- Added to the stock server for the trials of Reactive Messaging. -->
<server>
  <featureManager>
    <feature>mpReactiveMessaging-3.0</feature>
  </featureManager>
</server>
