@param Visit visit
<input type="hidden" name="${Guard.CSRF_FIELD}" value="${visit.csrfToken()}">
