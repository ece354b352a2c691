@param Visit visit
!{var notice = visit.takeNotice();}
<p id="notice" class="banner info" role="status" data-keep hidden="${notice.isEmpty()}">${notice.orElse("")}</p>
