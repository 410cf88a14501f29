"""Half of a list of public tables, taken alternately. The defaults were tuned on this half, and not on `unseen.py`."""

from functools import partial

from tables import Suite, chosen, digits, leaves

REAL: Suite = {
    "cuckoos": partial(chosen, "DAAG", "cuckoos", "species", "length breadth"),
    "maize": partial(chosen, "DAAG", "antigua", "site", "ears harvwt"),
    "painters": partial(chosen, "MASS", "painters", "School", "Composition Drawing Colour Expression"),
    "cereals": partial(chosen, "MASS", "UScereal", "shelf", "calories protein fat sodium fibre carbo sugars potassium"),
    "cushings": partial(chosen, "MASS", "Cushings", "Type", "Tetrahydrocortisone Pregnanetriol"),
    "insulation": partial(chosen, "MASS", "whiteside", "Insul", "Temp Gas"),
    "horses": partial(chosen, "Stat2Data", "HorsePrices", "Sex", "Price Age Height"),
    "used-cars": partial(chosen, "Stat2Data", "ThreeCars2017", "CarType", "Age Price Mileage"),
    "states-2016": partial(chosen, "Stat2Data", "Election16", "TrumpWin", "Income HS BA Adv Dem.Rep"),
    "cities": partial(chosen, "carData", "Angell", "region", "moral hetero mobility"),
    "countries": partial(
        chosen,
        "carData",
        "UN98",
        "region",
        "tfr contraception lifeMale lifeFemale infantMortality GDPperCapita "
        "economicActivityMale economicActivityFemale illiteracyMale illiteracyFemale",
    ),
    "mice": partial(chosen, "dslabs", "mice_weights", "sex", "body_weight bone_density percent_fat"),
    "patients": partial(chosen, "heplots", "SocialCog", "Dx", "MgeEmotions ToM ExtBias PersBias"),
    "parents": partial(chosen, "heplots", "Parenting", "group", "caring emotion play"),
    "two-classes": partial(chosen, "modeldata", "two_class_dat", "Class"),
    "aircraft": partial(chosen, "nycflights13", "planes", "engine", "year type engines seats"),
    "menus": partial(
        chosen,
        "openintro",
        "fastfood",
        "restaurant",
        "calories total_fat sat_fat cholesterol sodium total_carb fiber sugar protein",
    ),
    "auctions": partial(
        chosen, "openintro", "mariokart", "cond", "duration n_bids start_pr ship_pr total_pr stock_photo wheels"
    ),
    "car-bodies": partial(
        chosen, "rpart", "car90", "Type", "Disp HP Height Length Luggage Price Tank Turning Weight Wheel.base Width"
    ),
    "towns": partial(chosen, "HSAUR", "water", "location", "mortality hardness"),
    "plants": partial(chosen, "cluster", "plantTraits", "lign"),
    "dengue": partial(chosen, "DAAG", "dengue", "NoYes", "humid humid90 temp temp90 h10pix h10pix90 trees trees90"),
    "stars": partial(chosen, "dslabs", "stars", "type", "magnitude temp"),
    "bees": partial(chosen, "heplots", "Bees", "caste", "Iz Iy"),
    "elephants": partial(chosen, "Stat2Data", "ElephantsMF", "Sex"),
    "sports": partial(chosen, "DAAG", "ais", "sport", "rcc wcc hc hg ferr ssf pcBfat lbm ht wt", "sex == 'f'"),
    "runners": partial(chosen, "DAAG", "ais", "sex", "rcc hc hg ferr ht wt"),
    "skeletons": partial(
        chosen, "openintro", "bdims", "sex", "bia_di bii_di bit_di che_de che_di elb_di wri_di kne_di ank_di"
    ),
    "female-crabs": partial(chosen, "MASS", "crabs", "sp", "FL RW CL CW BD", "sex == 'F'"),
    "small-hawks": partial(
        chosen, "Stat2Data", "Hawks", "Species", "Wing Weight Culmen Hallux Tail", "Species != 'RT'"
    ),
    "digits-124": partial(digits, 1, 2, 4),
    "leaves-f": partial(leaves, 2, 5),
}
SYNTHETIC: Suite = {}
