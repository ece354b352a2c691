@param PageContext context
@param boolean once = true
<input type="hidden" name="${PageContext.CSRF_FIELD}" value="${context.csrfToken()}">
@if(once)<input type="hidden" name="${RepeatedForms.FIELD}" value="${java.util.UUID.randomUUID().toString()}" data-keep>@endif
