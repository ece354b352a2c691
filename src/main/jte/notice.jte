@param PageContext context
!{var notice = context.takeNotice();}
<p id="notice" class="banner info" role="status" data-keep hidden="${notice.isEmpty()}">${notice.orElse("")}</p>
