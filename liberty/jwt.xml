<?xml version="1.0" encoding="UTF-8"?>
<!-- Bearer tokens beside Basic. server.xml includes this when WARREN_JWT_ISSUER is set. -->
<server>
  <featureManager>
    <feature>mpJwt-2.1</feature>
  </featureManager>

  <variable name="warren.jwt.audience" defaultValue="warren"/>
  <variable name="warren.jwt.user.claim" defaultValue="sub"/>
  <variable name="mp.jwt.verify.publickey.location" value="${warren.jwt.key}"/>
  <mpJwt id="defaultMpJwt" issuer="${warren.jwt.issuer}" audiences="${warren.jwt.audience}" clockSkew="1m"
         userNameAttribute="${warren.jwt.user.claim}" hostNameVerificationEnabled="true" authFilterRef="bearer"/>
  <authFilter id="bearer">
    <requestHeader id="bearer" name="Authorization" value="Bearer " matchType="contains"/>
  </authFilter>
  <!-- The feature stays silently idle without the default key store that server.xml defines. -->
  <ssl id="defaultSSLConfig" trustDefaultCerts="true"/>
</server>
