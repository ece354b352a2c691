@import dev.warren.store.Reason
@import dev.warren.store.HeldDeadLetters.DeadLetter
@param PageContext context
@param DeadLetter letter
!{boolean unknown = letter.reason() == Reason.UNKNOWN_ORIGIN;}
<details id="origin" class="card fold" open="${unknown}">
  <summary>Set its queue <small>${unknown ? "the queue in which it failed is not known" : "a replay goes to " + letter.queue()}</small></summary>
  <form class="pad form" method="post" action="${Link.to("/dead-letter/origin", "id", letter.id())}" data-keep>
    @template.token(context = context)
    <label class="field">The queue in which it failed<input name="queue" required autocomplete="off"></label>
    <div class="row">
      @template.button(context = context, label = "Set the queue")
      <label><input type="checkbox" name="wholeCause" value="true"> For all with this cause</label>
    </div>
  </form>
</details>
