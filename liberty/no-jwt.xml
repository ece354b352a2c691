<?xml version="1.0" encoding="UTF-8"?>
<!-- server.xml finds this file only while WARREN_JWT_ISSUER is empty. -->
<server>
  <variable name="warren.jwt.xml" value="empty.xml"/>
</server>
