@import java.util.*
@param PageContext context
@param UUID id
@param List<dev.warren.store.HeldDeadLetters.Edit> edits
@param Optional<EditableText> editable
@param String closed
!{String edit = Link.to("/dead-letter/edit", "id", id);}
<details id="edit" class="card fold">
  <summary>Edit and replay <small>the original and every edit are kept</small></summary>
  <div class="pad form">
    @if(editable.isPresent())
      <form class="form" method="post" action="${edit}" hx-post="${edit}" hx-swap="none" hx-sync="this:drop">
        @template.token(context = context)
        <input type="hidden" name="lastEdit" value="${edits.size()}" data-keep>
        <%-- HTML drops the first line break in a text area, so there is one to spare. --%>
        <textarea name="body" rows="10" spellcheck="false" aria-label="New body" required data-keep>${"\n" + editable.get().text()}</textarea>
        <output role="alert" data-keep></output>
        <div class="row">
          @template.button(context = context, label = "Replay with this text", look = "primary", unavailable = closed)
          @if(BodyView.isJson(editable.get().text()))<label><input type="checkbox" name="anyway" value="true"> Even if it is not JSON</label>@endif
        </div>
      </form>
    @else
      <p class="muted">${EditableText.WHY_NOT}</p>
    @endif
    <form class="row" method="post" action="${Link.to("/dead-letter/upload", "id", id)}" enctype="multipart/form-data">
      @template.token(context = context)
      <input type="hidden" name="lastEdit" value="${edits.size()}" data-keep>
      <input type="file" name="file" aria-label="A file with the new body" required>
      @template.button(context = context, label = "Replay with this file", unavailable = closed)
    </form>
    @for(var earlier : edits)
      <p><a href="${Link.to("/dead-letter/body", "id", id, "edit", earlier.number())}">Edit ${earlier.number()}</a>
        <small>by ${earlier.user()}, @template.time(at = earlier.at()) · ${Formats.size(earlier.size())}</small></p>
    @endfor
  </div>
</details>
