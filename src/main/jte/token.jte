@param PageContext context
<input type="hidden" name="${PageContext.CSRF_FIELD}" value="${context.csrfToken()}">
