//! The words in a written day: months' names, and words that add nothing.

/// The months in English, and then in other languages. A slash parts the forms of one name.
/// Croatian and Finnish are left out, as their `listopad` and `mar` are other months elsewhere.
const MONTHS: [&str; 11] = [
    "january february march april may june july august september october november december",
    "januar/jänner februar märz/mrz april mai juni juli august september oktober november dezember",
    "januari februari maart/mrt april mei/maj juni juli augustus/augusti september oktober \
     november desember",
    "janvier février/fevrier mars avril mai juin juillet août/aout septembre octobre novembre \
     décembre/decembre",
    "enero febrero marzo abril mayo junio julio agosto septiembre octubre noviembre diciembre",
    "janeiro fevereiro março abril maio junho julho agosto setembro outubro novembro dezembro",
    "gennaio febbraio marzo aprile maggio giugno luglio agosto settembre ottobre novembre dicembre",
    "styczeń/stycznia luty/lutego marzec/marca kwiecień/kwietnia maja czerwiec/czerwca \
     lipiec/lipca sierpień/sierpnia wrzesień/września października listopada grudzień/grudnia",
    "ocak şubat mart nisan mayıs haziran temmuz ağustos eylül ekim kasım aralık",
    "январь февраль март апрель май июнь июль август сентябрь октябрь ноябрь декабрь",
    "января февраля марта апреля мая июня июля августа сентября октября ноября декабря",
];
/// Words that add nothing to a date, whole or cut to three letters or more.
const FILLERS: &str = "monday tuesday wednesday thursday friday saturday sunday st nd rd th of fy";
/// The same in other languages, only as they stand here.
const FOREIGN_FILLERS: &str = "de er г r 年 月 日 년 월 일 montag dienstag mittwoch donnerstag freitag \
    samstag sonntag lundi mardi mercredi jeudi vendredi samedi dimanche lunes martes miércoles \
    jueves viernes sábado domingo maandag dinsdag woensdag donderdag vrijdag zaterdag zondag";

/// What a word in a date stands for.
pub(super) enum Word {
    Month { number: i32, is_english: bool },
    Filler,
}

impl Word {
    pub(super) fn parse(word: &str) -> Option<Self> {
        let word = word.to_lowercase();
        let is_long = word.chars().count() >= 3;
        let abbreviates = |name: &str| name == word || is_long && name.starts_with(&word);
        let months = |language: &'static str| {
            let named = (1..).zip(language.split(' '));
            named.filter(|(_, names)| names.split('/').any(abbreviates)).map(|(number, _)| number)
        };
        if let Some(number) = months(MONTHS[0]).next() {
            return Some(Self::Month { number, is_english: true });
        }
        if FILLERS.split(' ').any(abbreviates) || FOREIGN_FILLERS.split(' ').any(|it| it == word) {
            return Some(Self::Filler);
        }
        // `jui` may be June or July.
        let mut numbers = MONTHS.into_iter().filter(|it| it.contains(&word)).flat_map(months);
        let number = numbers.next()?;
        numbers.all(|other| other == number).then_some(Self::Month { number, is_english: false })
    }
}
