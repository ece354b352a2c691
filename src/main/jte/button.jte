@param PageContext context
@param String label
@param String look = ""
@param String unavailable = ""
@param String action = null
<%-- An action that cannot be taken stays in its place, and says why. --%>
!{String reason = context.whyReadOnly().orElse(unavailable);}
<button class="${look}" formaction="${action}" disabled="${!reason.isEmpty()}" title="${reason}">${label}</button>
