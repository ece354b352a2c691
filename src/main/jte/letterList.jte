@import dev.warren.store.*
@import dev.warren.store.HeldDeadLetters.*
@import gg.jte.Content
@import java.util.List
@param PageContext context
@param DeadLetterFilter filter
@param Page<DeadLetter> letters
@param boolean discarded
@param Content none
!{List<DeadLetterAction> actions = discarded ? List.of(DeadLetterAction.RESTORE) : List.of(DeadLetterAction.REPLAY, DeadLetterAction.DISCARD);}
@if(letters.items().isEmpty())
  <section id="letters-none" class="card">
    @if(filter.given().isEmpty() && letters.total() == 0)${none}@else@template.noMatch(clear = Link.to(discarded ? "/discarded" : "/dead-letters"))@endif
  </section>
@else
  <form id="letters" class="card" data-selectable autocomplete="off">
    <header>
      <h2 class="unless-selected">Messages <small>${Formats.number(letters.total())}, newest first</small></h2>
      <h2 class="when-selected row"><span data-count></span> selected <small>The list holds still meanwhile.</small></h2>
      <div class="row unless-selected">
        !{var exported = filter.given();}
        !{exported.put("discarded", discarded ? "true" : "");}
        <a class="button small" href="${Link.with("/export", exported)}" title="All of these, with their bodies, as JSON Lines">Export</a>
        @for(DeadLetterAction action : actions)
          @template.button(context = context, label = Formats.capital(action.word()) + " all " + Formats.number(letters.total()), look = "small", action = Link.to("/" + action.word()))
        @endfor
      </div>
      <div class="row when-selected">
        @for(DeadLetterAction action : actions)
          @template.button(context = context, label = Formats.capital(action.word()) + " selected", look = "small", action = Link.to("/" + action.word()))
        @endfor
      </div>
    </header>
    @template.hiddenFields(fields = filter.given())
    <table class="rows">
      <thead>
        <tr>
          <th class="tight"><input type="checkbox" data-all aria-label="Select all on this page"></th>
          <th>Message id</th><th>Queue and type</th><th>Error</th><th class="number">Attempts</th><th class="number">Died</th>
          @if(discarded)<th>Discarded</th>@endif
        </tr>
      </thead>
      <tbody>
        @for(DeadLetter letter : letters.items())
          <tr id="letter-${letter.id().toString()}">
            <td class="tight"><input type="checkbox" name="ids" value="${letter.id().toString()}" aria-label="Select ${Formats.brief(letter.messageId())}"></td>
            <td class="label"><a class="mono clamp" href="${Link.deadLetter(letter.id())}">${Formats.brief(letter.messageId())}</a></td>
            <td class="label">${letter.queue()}
              @if(letter.type() != null)<small><a class="clamp" href="${context.here("type", letter.type())}" title="Only this type">${Formats.brief(letter.type())}</a></small>@endif</td>
            <td class="prose"><span class="clamp">${Formats.brief(letter.error())}</span></td>
            <td class="number" data-label="Attempts">${letter.attemptCount()}</td>
            <td class="number muted">@template.time(at = letter.diedAt())</td>
            @if(letter.discardedAt() != null)<td class="tight" data-label="Discarded">@template.time(at = letter.discardedAt()) by ${letter.discardedBy()}</td>@endif
          </tr>
        @endfor
      </tbody>
    </table>
    @template.pager(context = context, page = letters)
  </form>
@endif
