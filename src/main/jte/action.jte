@param PageContext context
@param String to
@param String label
@param String look = ""
@param String unavailable = ""
<form method="post" action="${to}">
  @template.token(context = context)
  @template.button(context = context, label = label, look = look, unavailable = unavailable)
</form>
