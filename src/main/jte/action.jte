@param Visit visit
@param String to
@param String label
@param String look = ""
@param String unavailable = ""
<form method="post" action="${to}">
  @template.token(visit = visit)
  @template.button(visit = visit, label = label, look = look, unavailable = unavailable)
</form>
